package ack

import (
	"context"
	"maps"
	"net/url"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

// The rate limit makes each page slow, so a list gets only the pages that its first one calls for, and a few more.
const (
	sparePages = 30
	// mostPages is enough for 50,000 rows. A list that claims more is taken for a fault.
	mostPages = 500
)

var (
	errShortCount  = providers.Errorf(providers.Unavailable, "ACK listed fewer than it counted")
	errEndlessList = providers.Errorf(providers.Malformed,
		"the listing does not end: it keeps growing, or has more than %d pages", mostPages)
)

// paging says how one of ACK's lists is paged: no two spell it alike.
type paging struct {
	items, id, total, numberParameter, sizeParameter string
}

var (
	clusterPaging = paging{"clusters", "cluster_id", "page_info.total_count", "page_number", "page_size"}
	nodePaging    = paging{"nodes", "instance_id", "page.total_count", "pageNumber", "pageSize"}
)

// pages reads a whole list. With errShortCount it returns what there was.
func (s *source) pages(ctx context.Context, region string, request plan.Request, how paging) ([]gjson.Result, error) {
	query := url.Values{how.sizeParameter: {"100"}}
	maps.Copy(query, request.Query)
	request.Query = query
	var all []gjson.Result
	seen := map[string]bool{}
	lastPage := sparePages
	for number := 1; number <= lastPage; number++ {
		query.Set(how.numberParameter, strconv.Itoa(number))
		page, err := s.read(ctx, region, request)
		if err != nil {
			return nil, err
		}
		items, err := wire.Items(page.Get(how.items), how.items)
		if err != nil {
			return nil, err
		}
		before := len(all)
		for _, item := range items {
			if id := item.Get(how.id).Raw; !seen[id] {
				seen[id] = true
				all = append(all, item)
			}
		}
		switch total := int(page.Get(how.total).Int()); {
		case len(all) >= total:
			return all, nil
		case len(all) == before:
			return all, errShortCount
		case number == 1 && total/len(all) <= mostPages:
			lastPage += total / len(all)
		}
	}
	return nil, errEndlessList
}
