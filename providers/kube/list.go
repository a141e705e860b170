package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

var errNoList = errors.New("it is no list")

// object is a pointer to one of the API's types, such as *corev1.Pod.
type object[Item any] interface {
	*Item
	Unmarshal(data []byte) error
}

// eachItem hands over the items of a listing one by one, so that each can be reduced and dropped.
// The item that take gets is good until it returns.
func eachItem[Item any, Object object[Item]](
	ctx context.Context, c *client, path string, filter url.Values, take func(Object),
) error {
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	maps.Copy(query, filter)
	for range mostPages {
		next, err := readPage(ctx, c, path, query, take)
		if err != nil || next == "" {
			return err
		}
		if next == query.Get("continue") {
			break
		}
		query.Set("continue", next)
	}
	return providers.Errorf(providers.Malformed, "the listing does not end: its pages repeat, or there are more than %d", mostPages)
}

// readPage returns the token of the next page, or "" after the last.
func readPage[Item any, Object object[Item]](
	ctx context.Context, c *client, path string, query url.Values, take func(Object),
) (string, error) {
	answer, err := c.get(ctx, path, query, acceptProtobuf)
	if err != nil {
		return "", err
	}
	decode := decodeJSON[Item, Object]
	if strings.HasPrefix(answer.contentType, runtime.ContentTypeProtobuf) {
		decode = decodeProtobuf[Item, Object]
	}
	list, err := decode(answer.body, take)
	if err != nil {
		// A decoder's error can quote a pod's environment.
		return "", providers.Errorf(providers.Malformed, "the answer from %s is not a Kubernetes list", c.server.Host)
	}
	return list.Continue, nil
}

// decodeJSON refuses JSON without items, which would otherwise pass for an empty cluster.
func decodeJSON[Item any, Object object[Item]](body []byte, take func(Object)) (metav1.ListMeta, error) {
	var list struct {
		Metadata metav1.ListMeta
		Items    json.RawMessage
	}
	var items []Item
	if json.Unmarshal(body, &list) != nil || json.Unmarshal(list.Items, &items) != nil {
		return list.Metadata, errNoList
	}
	for i := range items {
		take(&items[i])
	}
	return list.Metadata, nil
}

// decodeProtobuf takes a list apart by hand, because the generated decoders copy the whole page and then hold all
// its items at once. That doubles what reading a cluster allocates.
func decodeProtobuf[Item any, Object object[Item]](body []byte, take func(Object)) (metav1.ListMeta, error) {
	// The numbers of the fields of runtime.Unknown, and of every list.
	const typeField, contentField, metadataField, itemField = 1, 2, 1, 2
	var kind runtime.TypeMeta
	var content []byte
	var metadata metav1.ListMeta
	err := eachField(bytes.TrimPrefix(body, protobufPrefix), func(number protowire.Number, value []byte) error {
		switch number {
		case typeField:
			return kind.Unmarshal(value)
		case contentField:
			content = value
		}
		return nil
	})
	if err != nil || !strings.HasSuffix(kind.Kind, "List") {
		return metadata, errNoList
	}
	var item, empty Item
	err = eachField(content, func(number protowire.Number, value []byte) error {
		switch number {
		case metadataField:
			return metadata.Unmarshal(value)
		case itemField:
			item = empty
			err := Object(&item).Unmarshal(value)
			if err != nil {
				return err
			}
			take(&item)
		}
		return nil
	})
	return metadata, err
}

// eachField visits the fields of a message that hold bytes or other messages.
func eachField(message []byte, visit func(protowire.Number, []byte) error) error {
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return protowire.ParseError(length)
		}
		_, _, tagLength := protowire.ConsumeTag(message)
		field := message[tagLength:length]
		message = message[length:]
		if kind != protowire.BytesType {
			continue
		}
		value, _ := protowire.ConsumeBytes(field) // ConsumeField has checked it
		err := visit(number, value)
		if err != nil {
			return err
		}
	}
	return nil
}
