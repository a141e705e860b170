package controlplane

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// StatusError is an answer of the API server that is no success.
type StatusError struct {
	Code          int
	Request, Body string
}

func (e *StatusError) Error() string { return fmt.Sprintf("%s: %d %s", e.Request, e.Code, e.Body) }

// CodeOf is the HTTP status behind an error, or 0.
func CodeOf(err error) int {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code
	}
	return 0
}

// Do sends a request as the admin. Body is JSON in a string, or a value to encode; a PATCH is a merge patch.
// The answer is decoded into result. Both may be nil. It is safe for concurrent use.
func (c *ControlPlane) Do(method, path string, body, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	answer, err := c.open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer func() { _ = answer.Close() }()
	if result == nil {
		_, err = io.Copy(io.Discard, answer)
		return err
	}
	return json.NewDecoder(answer).Decode(result)
}

// Must is Do for the test's own goroutine. It fails the test on an error.
func (c *ControlPlane) Must(method, path string, body, result any) {
	c.tb.Helper()
	c.must(c.Do(method, path, body, result))
}

func (c *ControlPlane) open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = []byte(body)
	default:
		var err error
		data, err = json.Marshal(body)
		if err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+AdminToken)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(response.Body) // the status is the error; the text only adds to it
		_ = response.Body.Close()
		return nil, &StatusError{response.StatusCode, method + " " + path, string(text)}
	}
	return response.Body, nil
}
