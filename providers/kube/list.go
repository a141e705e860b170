package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"pooldeck/providers"
)

const (
	pageSize = 500
	// mostPages is twice what the largest cluster that Kubernetes supports needs for its pods.
	mostPages = 600
	// acceptProtobuf allows JSON too, which is all that some gateways speak.
	acceptProtobuf = runtime.ContentTypeProtobuf + ", " + runtime.ContentTypeJSON
)

// protobufPrefix starts every protobuf reply of the API server.
var protobufPrefix = []byte("k8s\x00")

// page is one of the API's list types, such as *corev1.PodList.
type page[List any] interface {
	*List
	Unmarshal(data []byte) error
	GetContinue() string
}

// getPage reads one page of a listing.
func getPage[List any, Page page[List]](ctx context.Context, c *client, path string, query url.Values) (Page, error) {
	answer, err := c.get(ctx, path, query, acceptProtobuf)
	if err != nil {
		return nil, err
	}
	list := Page(new(List))
	if strings.HasPrefix(answer.contentType, runtime.ContentTypeProtobuf) {
		makeRoom(list, len(answer.body))
		err = decodeProtobuf(answer.body, list.Unmarshal)
	} else {
		err = decodeJSONList(answer.body, list)
	}
	if err != nil {
		// A decoder's error can quote a pod's environment.
		return nil, providers.Errorf(providers.Malformed, "the answer from %s is not a Kubernetes list", c.server.Host)
	}
	return list, nil
}

// makeRoom spares a page of pods, which are large, being copied each time that its slice grows.
func makeRoom(list any, bytes int) {
	const smallestPod = 256
	if pods, isPods := list.(*corev1.PodList); isPods {
		pods.Items = make([]corev1.Pod, 0, min(bytes/smallestPod, pageSize))
	}
}

func decodeProtobuf(body []byte, unmarshal func([]byte) error) error {
	var envelope runtime.Unknown
	err := envelope.Unmarshal(bytes.TrimPrefix(body, protobufPrefix))
	if err != nil {
		return err
	}
	if !strings.HasSuffix(envelope.Kind, "List") {
		return providers.Errorf(providers.Malformed, "it is a %s", envelope.Kind)
	}
	return unmarshal(envelope.Raw)
}

// decodeJSONList refuses JSON without items, which would otherwise pass for an empty cluster.
func decodeJSONList(body []byte, list any) error {
	var present struct{ Items json.RawMessage }
	err := json.Unmarshal(body, &present)
	if err != nil || present.Items == nil {
		return providers.Errorf(providers.Malformed, "it has no items")
	}
	return json.Unmarshal(body, list)
}

// eachPage hands over the pages of a listing one by one, so that each can be reduced and dropped.
func eachPage[List any, Page page[List]](ctx context.Context, c *client, path string, filter url.Values, take func(Page)) error {
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	maps.Copy(query, filter)
	for range mostPages {
		list, err := getPage[List, Page](ctx, c, path, query)
		if err != nil {
			return err
		}
		take(list)
		next := list.GetContinue()
		if next == "" {
			return nil
		}
		if next == query.Get("continue") {
			break
		}
		query.Set("continue", next)
	}
	return providers.Errorf(providers.Malformed, "the listing does not end: its pages repeat, or there are more than %d", mostPages)
}
