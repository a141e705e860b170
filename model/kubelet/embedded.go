package kubelet

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"slices"
	"strings"
	"unicode"
)

// visitString looks inside text such as a ConfigMap's entry, a kubeadm patch or a node's user data.
func (f *finder) visitString(v value, at place) error {
	f.embeddedBytes += len(v.text)
	if f.embeddedBytes > 4*mostBytes {
		return fmt.Errorf("line %d: expands to over %s of text; check the file and its aliases",
			v.line, formatBytes(4*mostBytes))
	}
	_, isWrapper := f.wrapperOf(v, at)
	isKubeadmEntry := at.kind == "ConfigMap" && at.keys == ".data.kubelet"
	expected := isKubeadmEntry || (isWrapper && strings.Contains(v.text, ":"))
	if !expected && !f.mentionsKubeletField(v.text) {
		return nil
	}
	documents, err := readFile(v.text)
	if err != nil {
		return fmt.Errorf("in the text of %s: %w", at.describe(v.line), err)
	}
	for _, document := range documents {
		if document.shape != mapShape && document.shape != listShape {
			return fmt.Errorf("%s is not YAML or JSON; check the kubelet's part as a file of its own",
				at.describe(v.line))
		}
		renumber := func(int) int { return v.line }
		if v.literal {
			renumber = func(line int) int { return v.line + line }
		}
		err = f.visitDocument(withLines(document, renumber), at, expected)
		if err != nil {
			return err
		}
	}
	return nil
}

// mentionsKubeletField reports whether text has a key that belongs to a kubelet configuration.
func (f *finder) mentionsKubeletField(text string) bool {
	if !strings.Contains(text, ":") {
		return false
	}
	if strings.Contains(text, configKind) {
		return true
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("{,", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		key, _, isKey := strings.Cut(word, ":")
		key = strings.Trim(key, `"'`)
		return isKey && (f.isDistinctiveField(key) || key == "kubeletConfig" || key == "kubeletconfig")
	})
}

func withLines(v value, renumber func(int) int) value {
	v.line = renumber(v.line)
	v.children = slices.Clone(v.children)
	for i, child := range v.children {
		v.children[i] = withLines(child, renumber)
	}
	return v
}

// readFile reads YAML, JSON, or the multipart user data in which an EKS NodeConfig usually travels.
func readFile(text string) ([]value, error) {
	if !strings.HasPrefix(text, "MIME-Version:") && !strings.HasPrefix(text, "Content-Type: multipart/") {
		return readDocuments([]byte(text))
	}
	parts, err := readMIMEParts(text)
	if err != nil {
		return nil, fmt.Errorf("not multipart user data: %w; correct its headers and boundaries", err)
	}
	return []value{{shape: listShape, line: 1, children: parts}}, nil
}

func readMIMEParts(text string) ([]value, error) {
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	reader := multipart.NewReader(message.Body, parameters["boundary"])
	var parts []value
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return parts, nil
		}
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		above, _, _ := strings.Cut(text, string(body))
		parts = append(parts, value{shape: stringShape, line: strings.Count(above, "\n"), text: string(body), literal: true})
	}
}
