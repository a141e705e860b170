package query

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

const keyNode = "node"

// nodeField is the names of a pool's nodes.
var nodeField = Field{Key: keyNode, Title: "NODE", Kind: settings.List, NeedsUsage: true, Of: nodeCell}

func nodeCell(pool *model.Pool) Cell {
	if !pool.NodesKnown() {
		_, whyUnknown := pool.Usage()
		if pool.Listed != nil {
			whyUnknown = cmp.Or(whyUnknown, pool.Listed.Problem)
		}
		return Cell{Shown: "?", Applies: true, Unknown: true, Unread: whyUnknown}
	}
	names := model.NodeNames(pool)
	return Cell{Text: strings.Join(names, ","), Set: len(names) > 0, Applies: true}
}

func isNodeTerm(t term) bool { return t.field.Key == keyNode }

// NamesNodes reports whether the query has a term on nodes' names.
func (q Query) NamesNodes() bool { return slices.ContainsFunc(q.terms, isNodeTerm) }

// OnPools is the query without its terms on nodes' names.
func (q Query) OnPools() Query {
	return Query{Text: q.Text, terms: slices.DeleteFunc(slices.Clone(q.terms), isNodeTerm)}
}

// MatchesNode reports whether the terms on nodes' names hold for this one node.
func (q Query) MatchesNode(name string) bool {
	for _, term := range q.terms {
		if !isNodeTerm(term) {
			continue
		}
		term.field.Of = func(*model.Pool) Cell { return text(name) }
		if term.judge(nil) != Yes {
			return false
		}
	}
	return true
}

// AsNodeName reads a query as node=NAME if it is one word that is in no pool's address and could be a node's name.
// Other queries come back as they are.
func (c *Catalog) AsNodeName(q Query, pools []*model.Pool) Query {
	isOneWord := len(q.terms) == 1 && q.terms[0].isWord && !q.terms[0].negated
	// Every provider puts a hyphen or a dot in a node's name, and none a slash.
	couldBeNode := strings.ContainsAny(q.Text, "-.") && !strings.Contains(q.Text, "/")
	if !isOneWord || !couldBeNode || slices.ContainsFunc(pools, q.Matches) {
		return q
	}
	byNode, err := c.Parse(keyNode + "=" + q.Text)
	if err != nil {
		return q
	}
	return byNode
}
