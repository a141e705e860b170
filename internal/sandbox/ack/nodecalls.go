package ack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// namedNodes finds nodes by one field of their rows. As in ACK, naming none means all.
func namedNodes(pool *cloud.Pool, field string, list gjson.Result) ([]node, error) {
	var all, named []node
	for i := range pool.Nodes {
		all = append(all, node{pool, i})
	}
	for _, name := range doc.Texts(list) {
		i := slices.IndexFunc(all, func(n node) bool { return gjson.Get(nodeJSON(n), field).Str == name })
		if i < 0 {
			return nil, fmt.Errorf("%s is not in the node pool", name)
		}
		named = append(named, all[i])
	}
	if len(named) == 0 {
		return all, nil
	}
	return named, nil
}

func planRepair(_ *rest.Call, pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	nodes, err := namedNodes(pool, "node_name", body.Get("nodes"))
	unready := slices.DeleteFunc(nodes, func(n node) bool { return !n.isUnready() })
	return cloud.Work{Type: "nodepool_repair", OnSuccess: func() {
		for range unready {
			pool.MendMachine()
		}
	}}, err
}

// planRemoval takes its parameters from the query, with the list as JSON.
func planRemoval(call *rest.Call, pool *cloud.Pool, _ gjson.Result) (cloud.Work, error) {
	list := call.Query.Get("instance_ids")
	if list != "" && !gjson.Parse(list).IsArray() {
		return cloud.Work{}, errors.New("instance_ids must be a JSON array")
	}
	nodes, err := namedNodes(pool, "instance_id", gjson.Parse(list))
	work := cloud.Work{Type: "nodepool_node_remove", Edits: Dialect{}.Resize(pool, pool.Nodes-len(nodes)).Edits}
	wasUnready := map[int]bool{}
	for _, n := range nodes {
		wasUnready[n.serial()] = n.isUnready()
	}
	work.OnSuccess = func() {
		for serial, isUnready := range wasUnready {
			pool.RemoveMachine("", serial, isUnready)
		}
	}
	return work, err
}
