// Package apischema judges exchanges with Google's APIs by the vendor's own schemas: the discovery
// documents in google.golang.org/api, and the protos of GKE on AWS, which has no such document.
//
// It is for tests only. It needs the go command to find the documents in the module cache.
package apischema

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// exchange is a request with its reply. The reply is empty unless it is a success to be judged.
type exchange struct {
	method, path string
	query        url.Values
	body, reply  string
}

type judge func(exchange) error

// Check reports how one exchange departs from the schemas: an unknown route, parameter or field, a
// wrong JSON type, an unknown enumeration value, or a mask that names no real field.
//
// The query is still URL-encoded. With status 0 only the request is judged. Paths that are not
// Google's, such as ACK's, always pass.
func Check(method, path, query, body string, status int, reply string) error {
	judges := judgesFor(path)
	if judges == nil {
		return nil
	}
	values, err := url.ParseQuery(query)
	if err != nil {
		return fmt.Errorf("%s %s: query: %w", method, path, err)
	}
	e := exchange{method: method, path: path, query: values, body: body}
	switch {
	case status != 0 && !gjson.Valid(reply):
		err = errors.New("reply: not JSON")
	case status == http.StatusOK:
		e.reply = reply
	case status != 0:
		err = checkError(status, reply)
	}
	if err := errors.Join(err, anyAccepts(judges, e)); err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	return nil
}

func judgesFor(path string) []judge {
	collection := ""
	if segments := strings.Split(path, "/"); len(segments) > 6 {
		collection = segments[6] // after /v1/projects/P/locations/L
	}
	switch {
	case strings.HasPrefix(path, "/compute/"):
		return []judge{compute.check}
	case strings.HasPrefix(path, "/v3/"):
		return []judge{resourceManager.check}
	case !strings.HasPrefix(path, "/v1"):
		return nil
	case strings.HasPrefix(collection, "aws"):
		return []judge{checkAWS}
	case strings.HasPrefix(collection, "vmware"):
		return []judge{gkeOnPrem.check}
	case collection == "operations":
		// Three APIs share these routes. Their operations differ in shape, so at most one accepts a reply that holds any.
		return []judge{container.check, gkeOnPrem.check, checkAWS}
	}
	return []judge{container.check}
}

func anyAccepts(judges []judge, e exchange) error {
	var objections []error
	for _, judge := range judges {
		err := judge(e)
		if err == nil {
			return nil
		}
		objections = append(objections, err)
	}
	return errors.Join(objections...)
}

func checkError(status int, reply string) error {
	failure := gjson.Get(reply, "error")
	if code := failure.Get("code"); code.Type != gjson.Number || code.Int() != int64(status) || failure.Get("message").Str == "" {
		return fmt.Errorf("reply: an error needs a message and the code %d", status)
	}
	for key := range failure.ForEach {
		if !slices.Contains([]string{"code", "message", "status", "details", "errors"}, key.Str) {
			return fmt.Errorf("reply.error.%s: unknown field", key.Str)
		}
	}
	for _, detail := range failure.Get("details").Array() {
		if !detail.Get(`\@type`).Exists() {
			return errors.New("reply.error.details: a detail has no @type")
		}
	}
	return nil
}

// camelCase turns a proto name into its JSON spelling. An update mask may use either.
func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// matchesTemplate reports whether a path fits a template whose variables, written {name} or *, each fill one segment.
func matchesTemplate(template, path string) bool {
	template, wantedVerb, _ := strings.Cut(template, ":")
	path, verb, _ := strings.Cut(path, ":")
	return verb == wantedVerb && slices.EqualFunc(strings.Split(template, "/"), strings.Split(path, "/"), func(wanted, segment string) bool {
		return wanted == segment || segment != "" && (wanted == "*" || strings.HasPrefix(wanted, "{"))
	})
}
