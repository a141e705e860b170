package ack

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers/internal/wire"
)

// task is what has been learnt of a task and does not change.
type task struct {
	seen time.Time
	pool string
	// nodes holds the names and instance IDs of the pool's nodes; total is how many nodes that is.
	nodes map[string]bool
	total int
	final *model.Operation
}

func (s *source) recall(id string) task {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.tasks[id]; known != nil {
		return *known
	}
	return task{}
}

func (s *source) remember(id string, learnt task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	learnt.seen = time.Now()
	s.tasks[id] = &learnt
	for id, old := range s.tasks {
		if time.Since(old.seen) > 2*lately {
			delete(s.tasks, id)
		}
	}
}

func (s *source) Follow(ctx context.Context, operation model.Operation) (model.Operation, error) {
	request := plan.Request{Action: "DescribeTaskInfo", Path: wire.Path("tasks", operation.ID)}
	item, err := s.read(ctx, operation.Place.Location, request)
	if err == nil {
		_, err = wire.Name(item.Get("state"), "state")
	}
	if err != nil {
		return operation, err
	}
	operation = readTask(item, operation)
	known := s.recall(operation.ID)
	if operation.Place.Pool == "" && known.seen.IsZero() {
		operation.Place.Pool = s.subjectOf(ctx, operation)
	}
	known.pool = operation.Place.Pool
	s.countNodes(ctx, &operation, &known, item)
	if !operation.InFlight() {
		known.final = &operation
	}
	s.remember(operation.ID, known)
	return operation, nil
}

// subjectOf is the last resort for a task's pool: the subject of its events.
func (s *source) subjectOf(ctx context.Context, operation model.Operation) string {
	request := describeEvents(operation.Place.Cluster, url.Values{"task_id": {operation.ID}})
	reply, _ := s.read(ctx, operation.Place.Location, request) // without it the pool stays unknown
	var subjects []string
	for _, subject := range reply.Get("events.#.subject").Array() {
		if strings.HasPrefix(subject.Str, "np") && !slices.Contains(subjects, subject.Str) {
			subjects = append(subjects, wire.Text(subject))
		}
	}
	if len(subjects) != 1 {
		return "" // several would mean that the filter was ignored
	}
	return subjects[0]
}

// countNodes counts only the rows of a task's result that are nodes of its pool, since others are steps.
// A resize has no counts: its nodes are not the pool's yet, or no longer.
func (s *source) countNodes(ctx context.Context, operation *model.Operation, known *task, item gjson.Result) {
	rows := item.Get("task_result").Array()
	visitsNodes := operation.Type == model.NodeRollout || operation.Type == model.NodeRepair
	if len(rows) == 0 || known.pool == "" || !visitsNodes {
		return
	}
	if known.nodes == nil {
		nodes, err := s.nodeRows(ctx, operation.Place)
		if err != nil {
			return
		}
		known.nodes = map[string]bool{}
		known.total = len(nodes)
		for _, node := range nodes {
			known.nodes[wire.Text(node.Get("instance_id"))] = true
			known.nodes[wire.Text(node.Get("node_name"))] = true
		}
		delete(known.nodes, "")
	}
	operation.Done = 0
	operation.FailedNodes = 0
	for _, row := range rows {
		if !known.nodes[row.Get("data").Str] {
			continue
		}
		operation.Total = cmp.Or(len(item.Get("parameters.node_names").Array()), known.total)
		switch statusOf(row.Get("status").Str) {
		case model.Succeeded:
			operation.Done++
		case model.Failed:
			operation.FailedNodes++
		}
	}
}
