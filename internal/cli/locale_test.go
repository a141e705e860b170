package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/sjson"
)

// Every test of the package starts from the same locale and terminal, whatever the machine has.
func init() {
	for name, value := range map[string]string{"LC_ALL": "", "LC_CTYPE": "", "LANG": "C.UTF-8", "TERM": "xterm"} {
		err := os.Setenv(name, value)
		if err != nil {
			panic(err)
		}
	}
}

func TestTheLocaleChoosesTheSymbols(t *testing.T) {
	for variables, want := range map[string]string{
		"LC_ALL=C":                          "6 -> 9",
		"LC_ALL=POSIX":                      "6 -> 9",
		"LANG=en_US.ISO-8859-15":            "6 -> 9",
		"LANG=en_US":                        "6 -> 9",
		"LC_CTYPE=C LANG=en_US.UTF-8":       "6 -> 9",
		"TERM=dumb":                         "6 -> 9",
		"LC_ALL=de_DE.utf8@euro LC_CTYPE=C": "6 → 9",
		"LC_CTYPE=UTF-8 LANG=C":             "6 → 9",
		"LANG=":                             "6 → 9",
	} {
		t.Run(variables, func(t *testing.T) {
			c := newCloud(t)
			for _, variable := range strings.Fields(variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			c.run("set", gkeWeb, "size=9", "--dry-run").exits(0, "  "+want, "("+want+")")
		})
	}
}

func TestAnASCIILocaleLeavesDataExact(t *testing.T) {
	const note = "east → west ● …"
	c := newCloud(t)
	t.Setenv("LC_ALL", "C")
	c.Mutate(awsFixed, func(raw string) string {
		raw, _ = sjson.Set(raw, "annotations.note", note)
		return raw
	})
	for _, format := range []string{"table", "json", "yaml", "raw"} {
		c.run("get", awsFixed, "-o", format).exits(0, note)
	}
	for _, format := range []string{"table", "csv"} {
		c.run("list", "--columns", "name,annotations.note", "-o", format).exits(0, note, "数据处理")
	}
	c.run("set", awsFixed, "annotations.way=up → down", "--dry-run", "--show-requests").
		exits(0, "unset -> up → down", `"`+note+`"`).omits("up -> down")

	c.set(gkeWeb, "size=9").exits(0).omits("→")
	c.run("history").exits(0, "size 6 -> 9")
}
