package output

import (
	"fmt"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
)

// PoolNode is a node with its pool.
type PoolNode struct {
	Pool *model.Pool
	model.Node
}

// nodeRecord has null for what is unknown.
type nodeRecord struct {
	Name     string   `json:"name"`
	Pool     string   `json:"pool"`
	Ready    *bool    `json:"ready"`
	Cordoned *bool    `json:"cordoned"`
	Zone     *string  `json:"zone"`
	Version  *string  `json:"version"`
	State    string   `json:"state"`
	Problems []string `json:"problems,omitempty"`
}

func newNodeRecord(node PoolNode) nodeRecord {
	record := nodeRecord{
		Name: node.Name, Pool: node.Pool.String(),
		State: describe.NodeState(node.Node), Problems: describe.NodeProblems(node.Node),
	}
	if readiness := node.Readiness(); readiness != model.ReadinessUnknown {
		record.Ready = new(readiness == model.Ready)
	}
	if zone := node.Zone(); zone != "" {
		record.Zone = &zone
	}
	if node.Kube != nil {
		record.Cordoned = &node.Kube.Cordoned
	}
	if node.Kube != nil && node.Kube.Version != "" {
		record.Version = &node.Kube.Version
	}
	return record
}

// Nodes prints nodes. A plain table names each pool in short.
func (p *Printer) Nodes(format Format, nodes []PoolNode, now time.Time) {
	if format.Structured() {
		records := []nodeRecord{}
		for _, node := range nodes {
			records = append(records, newNodeRecord(node))
		}
		p.Value(format, records)
		return
	}
	rows := [][]string{{"NODE", "POOL", "STATE", "ZONE", "VERSION", "AGE", "CPU", "MEMORY", "PROBLEMS"}}
	for _, each := range nodes {
		pool := each.Pool.String()
		if format == Table {
			pool = each.Pool.Short()
		}
		node := each.Node
		rows = append(rows, []string{
			node.Name, pool, describe.NodeState(node), describe.NodeZone(node), describe.NodeVersion(node),
			describe.NodeAge(node, now), requestedPercent(node, describe.CPU), requestedPercent(node, describe.Memory),
			strings.Join(describe.NodeProblems(node), "; "),
		})
	}
	if format == CSV {
		p.CSV(rows)
	} else {
		p.Table(rows)
	}
}

func requestedPercent(node model.Node, resource describe.Resource) string {
	request, known := describe.NodeRequest(node, resource)
	if !known {
		return "?"
	}
	return fmt.Sprintf("%.0f%%", request.Percent())
}
