package google

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// Paging is how an API cuts up its lists.
type Paging struct {
	SizeParam string
	// Small is the default page size for a small fleet.
	Small, Default, Max int
}

// StandardPaging is that of every API but Compute.
var StandardPaging = Paging{SizeParam: "pageSize", Small: 2, Default: 50, Max: 1000}

// PageParams are the query parameters of StandardPaging.
var PageParams = []string{"pageSize", "pageToken"}

// Page returns the page that the call asks for, in key order, and the JSON of the next page's token.
// A token holds a key, not an offset, so a deletion between pages hides no other item.
func Page[T any](call *rest.Call, paging Paging, items []T, key func(T) string) (page []T, next string, err error) {
	size, after, err := paging.read(call)
	if err != nil {
		return nil, "", err
	}
	type keyed struct {
		key  string
		item T
	}
	remaining := make([]keyed, 0, len(items))
	for _, item := range items {
		if k := key(item); k > after {
			remaining = append(remaining, keyed{k, item})
		}
	}
	slices.SortFunc(remaining, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for _, entry := range remaining[:min(size, len(remaining))] {
		page = append(page, entry.item)
	}
	switch {
	case call.Endless:
		next = pageToken(call.World.NextSeed().Hex(8) + ">")
	case len(remaining) > size:
		next = pageToken(">" + remaining[size-1].key)
	}
	return page, next, nil
}

func (p Paging) read(call *rest.Call) (size int, after string, err error) {
	size = p.Default
	if call.World.SmallPages {
		size = p.Small
	}
	if text := call.Query.Get(p.SizeParam); text != "" && text != "0" {
		if size, err = strconv.Atoi(text); err != nil || size < 1 {
			return 0, "", Invalid("Invalid value for %s: %q.", p.SizeParam, text)
		}
	}
	if token := call.Query.Get("pageToken"); token != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(token)
		var ok bool
		if _, after, ok = strings.Cut(string(decoded), ">"); err != nil || !ok {
			return 0, "", Invalid("Invalid value for pageToken: %q.", token)
		}
	}
	return min(size, p.Max), after, nil
}

func pageToken(cursor string) string {
	return doc.String(base64.RawURLEncoding.EncodeToString([]byte(cursor)))
}
