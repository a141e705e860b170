package config

import "pooldeck/model/query"

// Kubernetes says how clusters' Kubernetes APIs are reached.
type Kubernetes struct {
	Enabled, TemporaryCredentials bool
	Contexts                      []NamedContext
}

// NamedContext is the kubeconfig context for the clusters that a query matches.
type NamedContext struct {
	Match   query.Query
	Context string
}

func (k *Kubernetes) read(n *node, catalog *query.Catalog) error {
	return n.fields(map[string]reader{
		"enabled":              boolean(&k.Enabled),
		"temporaryCredentials": boolean(&k.TemporaryCredentials),
		"contexts":             each(func(n *node) error { return k.readContext(n, catalog) }),
	})
}

func (k *Kubernetes) readContext(n *node, catalog *query.Catalog) error {
	var named NamedContext
	err := n.fields(map[string]reader{"match": match(&named.Match, catalog), "context": scalar(&named.Context)})
	switch {
	case err != nil:
		return err
	case named.Match.Empty():
		return n.errorf("a context needs a match, such as cluster=prod-hz")
	case !named.Match.OnAddress():
		return n.errorf("a context matches only on provider, scope, location, cluster and name")
	case named.Context == "":
		return n.errorf("this match names no context; add one under the same dash, from `kubectl config get-contexts`")
	}
	k.Contexts = append(k.Contexts, named)
	return nil
}
