package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/words"
)

func (in *invocation) nodesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "nodes [QUERY]",
		Short:             "List the nodes of pools, or find a node's pool",
		Example:           "  pooldeck nodes prod-eu/web\n  pooldeck nodes 'node=*-x7k2'",
		ValidArgsFunction: in.completeQuery,
	}
	format := outputFlag(cmd, output.Table, output.Wide, output.JSON, output.YAML, output.CSV)
	cmd.RunE = func(cmd *cobra.Command, terms []string) error {
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		match, err := a.Catalog.Parse(strings.Join(terms, " "))
		if err != nil {
			return err
		}
		fleet, err := in.fleet(cmd.Context(), a)
		if err != nil {
			return err
		}
		match = a.Catalog.AsNodeName(match, fleet.Pools)
		onPools := match.OnPools()
		fleet = in.withUsage(cmd.Context(), a, onPools)
		pools := in.withInstances(cmd.Context(), a, onPools.Filter(fleet.Pools))
		nodes := matchingNodes(pools, match)
		in.out.Nodes(format.Format, nodes, time.Now())
		if len(nodes) == 0 && match.NamesNodes() {
			name := strings.TrimPrefix(match.Text, "node=")
			in.err.Linef("pooldeck: no node that could be listed matches%s",
				words.Suggest(name, model.NodeNames(pools...), "for a part of a name, write node=*PART*"))
		}
		isComplete := in.sayNodesUnread(pools)
		ending := in.reportLeftOut(fleet, onPools)
		if !isComplete {
			return errIncomplete
		}
		return ending
	}
	return cmd
}

func (in *invocation) withInstances(ctx context.Context, a *app.App, pools []*model.Pool) []*model.Pool {
	ctx, done := in.reading(ctx)
	defer done()
	return a.Inventory.WithInstances(ctx, pools)
}

// withNodeNames asks the clouds for the nodes that Kubernetes could not name, of the pools that a query may match.
func (in *invocation) withNodeNames(
	ctx context.Context, a *app.App, fleet *model.Fleet, match query.Query,
) *model.Fleet {
	var places []int
	var unnamed []*model.Pool
	for i, pool := range fleet.Pools {
		if !pool.NodesKnown() && match.Judge(pool) == query.Unknown {
			places = append(places, i)
			unnamed = append(unnamed, pool)
		}
	}
	named := *fleet
	named.Pools = slices.Clone(fleet.Pools)
	for i, pool := range in.withInstances(ctx, a, unnamed) {
		named.Pools[places[i]] = pool
	}
	return &named
}

func matchingNodes(pools []*model.Pool, match query.Query) []output.PoolNode {
	var nodes []output.PoolNode
	for _, pool := range pools {
		for _, node := range pool.JoinNodes() {
			if match.MatchesNode(node.Name) {
				nodes = append(nodes, output.PoolNode{Pool: pool, Node: node})
			}
		}
	}
	slices.SortStableFunc(nodes, func(a, b output.PoolNode) int { return model.CompareNodes(a.Node, b.Node) })
	return nodes
}

// sayNodesUnread names the pools whose nodes are missing, or lack the cloud's side. It reports whether none is missing.
func (in *invocation) sayNodesUnread(pools []*model.Pool) (isComplete bool) {
	isComplete = true
	var reasons []string
	concerned := map[string][]string{}
	for _, pool := range pools {
		isComplete = isComplete && pool.NodesKnown()
		reason := whyNodesUnread(pool)
		if reason == "" {
			continue
		}
		if len(concerned[reason]) == 0 {
			reasons = append(reasons, reason)
		}
		concerned[reason] = append(concerned[reason], pool.Short())
	}
	for _, reason := range reasons {
		in.err.Linef("pooldeck: %s: %s", words.FirstFew(concerned[reason], 5), reason)
	}
	return isComplete
}

func whyNodesUnread(pool *model.Pool) string {
	_, whyNoUsage := pool.Usage()
	switch {
	case pool.Listed == nil && !pool.NodesKnown():
		return fmt.Sprintf("nodes unknown, since only Kubernetes lists them on %s: %s", pool.Schema.Title, whyNoUsage)
	case !pool.NodesKnown():
		return "nodes unknown: " + pool.Listed.Problem
	case pool.Listed != nil && pool.Listed.Problem != "":
		return "only the nodes in Kubernetes are listed: " + pool.Listed.Problem
	}
	return ""
}
