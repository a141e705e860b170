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
	return c.eachPage(ctx, path, filter, func(p page) error { return decodeItems(p, take) })
}

// page is one reply of a listing, with its items not decoded yet.
type page struct {
	// next is the token of the next page, or "" on the last.
	next string
	// messages holds the items of a reply in protobuf, and array those of one in JSON.
	messages [][]byte
	array    json.RawMessage
	// malformed is the failure to decode the page. A decoder's own error can quote a pod's environment.
	malformed error
}

func (c *client) eachPage(ctx context.Context, path string, filter url.Values, take func(page) error) error {
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	maps.Copy(query, filter)
	for range mostPages {
		p, err := c.getPage(ctx, path, query)
		if err != nil {
			return err
		}
		err = take(p)
		if err != nil || p.next == "" {
			return err
		}
		if p.next == query.Get("continue") {
			break
		}
		query.Set("continue", p.next)
	}
	return providers.Errorf(providers.Malformed, "the listing does not end: its pages repeat, or there are more than %d", mostPages)
}

func (c *client) getPage(ctx context.Context, path string, query url.Values) (page, error) {
	answer, err := c.get(ctx, path, query, acceptProtobuf)
	if err != nil {
		return page{}, err
	}
	split := splitJSON
	if strings.HasPrefix(answer.contentType, runtime.ContentTypeProtobuf) {
		split = splitProtobuf
	}
	p, err := split(answer.body)
	p.malformed = providers.Errorf(providers.Malformed, "the answer from %s is not a Kubernetes list", c.server.Host)
	if err != nil {
		return page{}, p.malformed
	}
	return p, nil
}

// splitJSON refuses JSON without items, which would otherwise pass for an empty cluster.
func splitJSON(body []byte) (page, error) {
	var list struct {
		Metadata metav1.ListMeta
		Items    json.RawMessage
	}
	if json.Unmarshal(body, &list) != nil || list.Items == nil {
		return page{}, errNoList
	}
	return page{next: list.Metadata.Continue, array: list.Items}, nil
}

// splitProtobuf takes a list apart by hand, because the generated decoders copy the whole page and then hold all
// its items at once. That doubles what reading a cluster allocates.
func splitProtobuf(body []byte) (page, error) {
	// The numbers of the fields of runtime.Unknown, and of every list.
	const typeField, contentField, metadataField, itemField = 1, 2, 1, 2
	var kind runtime.TypeMeta
	var content []byte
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
		return page{}, errNoList
	}
	var metadata metav1.ListMeta
	var messages [][]byte
	err = eachField(content, func(number protowire.Number, value []byte) error {
		switch number {
		case metadataField:
			return metadata.Unmarshal(value)
		case itemField:
			messages = append(messages, value)
		}
		return nil
	})
	return page{next: metadata.Continue, messages: messages}, err
}

func decodeItems[Item any, Object object[Item]](p page, take func(Object)) error {
	var items []Item
	if p.array != nil && json.Unmarshal(p.array, &items) != nil {
		return p.malformed
	}
	for i := range items {
		take(&items[i])
	}
	var item, empty Item
	for _, message := range p.messages {
		item = empty
		if Object(&item).Unmarshal(message) != nil {
			return p.malformed
		}
		take(&item)
	}
	return nil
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
