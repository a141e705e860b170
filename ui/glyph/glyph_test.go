package glyph_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"
	"unicode"

	"pooldeck/ui/glyph"
)

// A symbol that is missing from the table would reach terminals that cannot show it.
func TestEverySymbolThatIsPrintedHasAnASCIIForm(t *testing.T) {
	// These are only ever looked for in input.
	const onlyRead = "＝＋－＠“”‘’„‚«»，｜、❯"
	repository := os.DirFS("../..")
	err := fs.WalkDir(repository, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(repository, path)
		for _, r := range stringLiterals(source) {
			isSymbol := r > unicode.MaxASCII && !unicode.IsLetter(r)
			if isSymbol && !glyph.Known(r) && !strings.ContainsRune(onlyRead, r) {
				t.Errorf("%s uses %q, which the table lacks", path, r)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func stringLiterals(source []byte) string {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var literals strings.Builder
	for {
		_, kind, literal := tokens.Scan()
		switch kind {
		case token.EOF:
			return literals.String()
		case token.STRING:
			literals.WriteString(literal)
		}
	}
}

func TestOnlyOurOwnSymbolsAreConverted(t *testing.T) {
	converter := glyph.NewConverter([]string{"east → west", "→"})
	for text, want := range map[string]string{
		"note east → west → none…":          "note east → west -> none...",
		"a→b → c":                           "a→b -> c",
		`"x → \"y\" ●" → 数据`:                `"x → \"y\" ●" -> 数据`,
		"set 'note=x → y'":                  "set 'note=x → y'",
		"the pool's 6 → 9, the zone's pool": "the pool's 6 -> 9, the zone's pool",
	} {
		if got := converter.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{" → ": " > ", "st → we": "st → we", "● ok…": "* ok~"} {
		if got := converter.Cells(text); got != want {
			t.Errorf("%q became %q on a screen, want %q", text, got, want)
		}
	}
}
