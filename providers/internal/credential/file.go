package credential

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"gopkg.in/ini.v1"
)

// InHome returns a path under the home directory, or "" if there is none.
func InHome(elements ...string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, filepath.Join(elements...))
}

// Absent reports whether err says that a file is not there.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// ReadFile returns a file without the byte order mark that some editors add.
func ReadFile(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", path, pathErr.Err)
	}
	return bytes.TrimPrefix(content, []byte("\ufeff")), err
}

// ReadJSON decodes a file into target and returns its content. An error says
// where the fault is and never what stands there.
func ReadJSON(path string, target any) ([]byte, error) {
	content, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(content, target)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(content[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s is not valid JSON (line %d)", path, line)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil, fmt.Errorf("%s has the wrong kind of value for %s", path, mismatch.Field)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a JSON object", path)
	}
	return content, nil
}

// ReadINI parses a file. The parser's own errors quote the line, so they are dropped.
func ReadINI(path string, options ini.LoadOptions) (*ini.File, error) {
	content, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := ini.LoadSources(options, content)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid INI file", path)
	}
	return file, nil
}
