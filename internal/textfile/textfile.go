// Package textfile reads the files that operators hand to pooldeck.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin, as a path, is standard input.
const Stdin = "-"

// Small is the limit for files that people write by hand, in bytes.
const Small = 4 << 20

// Name is how messages refer to a path.
func Name(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return path
}

// Read returns a file as UTF-8, whatever byte-order mark it has.
func Read(path string, stdin io.Reader, limit int64) (string, error) {
	tooLarge := fmt.Errorf("%s is over the limit of %d MiB; split it, or check that it is the right file",
		Name(path), limit>>20)
	source := stdin
	var text strings.Builder
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return "", unreadable(path, err)
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil && info.Size() > limit {
			return "", tooLarge
		} else if err == nil {
			text.Grow(int(info.Size()))
		}
		source = file
	}
	limited := &io.LimitedReader{R: source, N: limit + 1}
	_, err := io.Copy(&text, transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	switch {
	case limited.N == 0:
		return "", tooLarge
	case err != nil:
		return "", unreadable(path, err)
	}
	return text.String(), nil
}

func unreadable(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot read %s: %w; check the path", Name(path), err)
}
