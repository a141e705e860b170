package words_test

import (
	"testing"

	"pooldeck/model/words"
)

func TestBytesHaveAboutThreeFigures(t *testing.T) {
	for n, want := range map[int64]string{
		0: "0", 1023: "1023", 1024: "1Ki", 1280: "1.2Ki", 1536: "1.5Ki", -1536: "-1.5Ki", 102_380: "100Ki",
		102_912: "100Ki", 1<<20 - 1: "1024Ki", 13_622_000_000: "12.7Gi",
	} {
		if got := words.Bytes(n); got != want {
			t.Errorf("%d is %q, want %q", n, got, want)
		}
	}
}
