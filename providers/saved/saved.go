// Package saved opens pools from files and serves them as if from their providers, read-only.
package saved

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/snapshot"
	"pooldeck/providers"
	"pooldeck/providers/wire"
)

// ErrNoPools is the failure to open valid JSON that describes no pool.
var ErrNoPools = errors.New("holds no node pools; save a GKE cluster, or the output of `gcloud container [aws|vmware] node-pools list --format=json`, " +
	"`aliyun cs DescribeClusterNodePools` or `pooldeck list -o json`")

// Open reads API replies, vendor CLI output or a snapshot. Several documents may follow
// each other, as a shell loop leaves them. Its errors read on from the file's name.
func Open(text string, all []providers.Provider) ([]*model.Pool, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("is empty; save the output again")
	}
	var pools []*model.Pool
	for rest := text; strings.TrimSpace(rest) != ""; {
		document, after, err := wire.Split(rest)
		switch {
		case errors.Is(err, wire.ErrCutShort):
			return nil, fmt.Errorf("%w: the JSON does not end; save it again", err)
		case errors.Is(err, wire.ErrNotJSON):
			line := 1 + strings.Count(text[:len(text)-len(strings.TrimLeft(rest, " \t\r\n"))], "\n")
			return nil, fmt.Errorf("%w from line %d on; save it with --format=json or -o json, without messages or comments", err, line)
		case err != nil:
			return nil, err
		}
		found, err := open(document, all)
		if err != nil {
			return nil, err
		}
		pools, rest = append(pools, found...), after
	}
	if len(pools) == 0 {
		return nil, ErrNoPools
	}
	return pools, nil
}

func open(document gjson.Result, all []providers.Provider) (pools []*model.Pool, err error) {
	if document.IsArray() {
		for _, item := range document.ForEach {
			found, err := open(item, all)
			if err != nil {
				return nil, err
			}
			pools = append(pools, found...)
		}
		return pools, nil
	}
	if snapshot.Is(document) {
		var schemas []*model.Schema
		for _, provider := range all {
			schemas = append(schemas, provider.Schema())
		}
		pool, err := snapshot.Open(document, schemas)
		return []*model.Pool{pool}, err
	}
	for _, provider := range all {
		if pools, err = provider.Open(document); err != nil {
			return nil, fmt.Errorf("is not what %s sends: %w", provider.Schema().Title, err)
		} else if len(pools) > 0 {
			break
		}
	}
	return pools, nil
}

// Providers replaces each provider's sources with the pools. Of two readings of one pool, the later is kept.
func Providers(all []providers.Provider, pools []*model.Pool) []providers.Provider {
	var unique []*model.Pool
	position, keys := map[string]int{}, map[model.Key]bool{}
	for _, pool := range pools {
		identity := pool.ByID()
		if strings.Contains("/"+identity+"/", "/"+model.Unnamed+"/") {
			identity += pool.String() + pool.Raw.JSON() + string(pool.Key) // namesakes from clusters that the files do not name
		}
		if i, repeated := position[identity]; repeated {
			pool.Key, unique[i] = unique[i].Key, pool
			continue
		}
		if pool.Key = cmp.Or(pool.Key, model.Key(identity)); keys[pool.Key] {
			pool.Key += model.Key(fmt.Sprint("#", len(unique)))
		}
		position[identity], keys[pool.Key], unique = len(unique), true, append(unique, pool)
	}
	replaced := make([]providers.Provider, len(all))
	for i, live := range all {
		replaced[i] = provider{live, slices.DeleteFunc(slices.Clone(unique), func(pool *model.Pool) bool { return pool.Schema != live.Schema() })}
	}
	return replaced
}

type provider struct {
	providers.Provider
	pools []*model.Pool
}

func (p provider) Scopes(context.Context) ([]string, error) {
	var scopes []string
	for _, pool := range p.pools {
		if !slices.Contains(scopes, pool.Scope) {
			scopes = append(scopes, pool.Scope)
		}
	}
	return scopes, nil
}

func (p provider) Source(_ context.Context, scope string) (providers.Source, error) {
	return source(slices.DeleteFunc(slices.Clone(p.pools), func(pool *model.Pool) bool { return pool.Scope != scope })), nil
}

type source []*model.Pool

var errOffline = providers.Errorf(providers.Invalid, "a saved file does not say")

func (source) SignIn() model.SignIn { return model.SignIn{Identity: "nobody", Origin: "a saved file"} }

func (s source) List(context.Context) (providers.Listing, error) {
	return providers.Listing{Pools: s}, nil
}

func (s source) Lookup(_ context.Context, location, cluster string) (listing providers.Listing, _ error) {
	for _, pool := range s {
		if pool.Location == location && (pool.Cluster == cluster || pool.Place.Cluster == cluster) {
			listing.Pools, listing.Clusters = append(listing.Pools, pool), []*model.Cluster{pool.Parent}
		}
	}
	return listing, nil
}

func (source) Read(_ context.Context, pool *model.Pool) (*model.Pool, error) { return pool, nil }

func (source) Operations(context.Context, []*model.Cluster) ([]model.Operation, error) {
	return nil, nil
}

func (source) Follow(_ context.Context, operation model.Operation) (model.Operation, error) {
	return operation, errOffline
}

func (source) Send(context.Context, *model.Pool, model.Request) (model.Operation, error) {
	return model.Operation{}, providers.Errorf(providers.Invalid, "a saved file is read-only")
}

func (source) Versions(context.Context, *model.Pool) ([]string, error) { return nil, errOffline }
