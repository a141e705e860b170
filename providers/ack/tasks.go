package ack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

const (
	tasksPerPage = 50
	// lately is how long a finished task is still worth the call that says more of it.
	lately = time.Hour
)

// statuses maps the words that are known. Any other is not final.
var statuses = map[string]model.Status{
	"paused": model.Paused, "success": model.Succeeded, "succeeded": model.Succeeded, "canceled": model.Cancelled, "cancelled": model.Cancelled,
	"fail": model.Failed, "failed": model.Failed, "error": model.Failed,
}

// taskTypes says what the known types of task do, and which setting they carry to the nodes.
var taskTypes = map[string]struct {
	does    model.OperationType
	setting string
}{
	"nodepool_create":                         {model.PoolCreation, ""},
	"nodepool_scaleout":                       {model.OtherOperation, settings.KeySize},
	"nodepool_scalein":                        {model.OtherOperation, settings.KeySize},
	"nodepool_upgrade":                        {model.NodeRollout, settings.KeyVersion},
	"nodepool_node_kubelet_config_rollout":    {model.NodeRollout, settings.KubeletPrefix},
	"nodepool_node_os_config_rollout":         {model.NodeRollout, ""},
	"nodepool_node_containerd_config_rollout": {model.NodeRollout, ""},
	"nodepool_cve_fix":                        {model.NodeRepair, ""},
	"nodepool_repair":                         {model.NodeRepair, ""},
}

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

func (s *source) Send(ctx context.Context, pool *model.Pool, request plan.Request) (model.Operation, error) {
	reply, err := s.exchange(ctx, pool.Location, request)
	if err != nil {
		return model.Operation{}, err
	}
	if strings.HasPrefix(request.Path, "/tasks/") {
		return model.Operation{}, nil // steering defines no reply
	}
	body, err := reply.JSON()
	place := pool.Place
	place.Pool = cmp.Or(wire.Text(body.Get("nodepool_id")), place.Pool)
	id := wire.Text(body.Get("task_id"))
	s.remember(id, task{pool: place.Pool})
	return model.Operation{ID: id, Source: pool.Source(), Place: place, ClusterName: pool.Cluster, PoolName: pool.Name,
		Kind: "update", Status: model.InProgress, Started: time.Now()}, err
}

func (s *source) Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error) {
	found, failures := make([][]model.Operation, len(clusters)), make([]error, len(clusters))
	parallel.Each(clusters, func(i int, cluster *model.Cluster) { found[i], failures[i] = s.tasksOf(ctx, cluster) })
	return slices.Concat(found...), cmp.Or(failures...)
}

// latestTasks reads the end of the list that holds the newest tasks; ACK does not say which that is.
func (s *source) latestTasks(ctx context.Context, cluster *model.Cluster) ([]gjson.Result, error) {
	page := func(number int) ([]gjson.Result, int, error) {
		reply, err := s.read(ctx, cluster.Location, plan.Request{Action: "DescribeClusterTasks", Path: wire.Path("clusters", cluster.ID, "tasks"),
			Query: url.Values{"page_size": {strconv.Itoa(tasksPerPage)}, "page_number": {strconv.Itoa(number)}, "detail": {"true"}}})
		if err != nil {
			return nil, 0, err
		}
		items, err := wire.Items(reply.Get("tasks"), "tasks")
		return items, int(reply.Get("page_info.total_count").Int()), err
	}
	items, total, err := page(1)
	if n := len(items); err == nil && n > 1 && total > n && wire.Time(items[0].Get("created")).Before(wire.Time(items[n-1].Get("created"))) {
		var newest []gjson.Result
		newest, _, err = page((total + n - 1) / n)
		items = append(items, newest...)
	}
	return items, err
}

func (s *source) tasksOf(ctx context.Context, cluster *model.Cluster) ([]model.Operation, error) {
	items, err := s.latestTasks(ctx, cluster)
	var operations []model.Operation
	for _, item := range items {
		operation := readTask(item, model.Operation{Source: model.SourceID{Provider: schema.Provider, Scope: s.account.Profile()},
			Place: model.Place{Location: cluster.Location, Cluster: cluster.ID}, ClusterName: cluster.Name})
		known := s.recall(operation.ID)
		operation.Place.Pool = cmp.Or(operation.Place.Pool, known.pool)
		switch {
		case operation.ID == "":
			continue
		case known.final != nil:
			operation = *known.final
		case operation.InFlight() && (known.seen.IsZero() || providers.PriorityOf(ctx) == providers.Operator) && operation.Place.Pool == "",
			operation.Status == model.Failed && time.Since(operation.Ended) < lately:
			// Plain rows name neither the pool nor the cause of a failure.
			if followed, err := s.Follow(ctx, operation); err == nil {
				operation = followed
			}
		}
		operations = append(operations, operation)
	}
	return operations, cmp.Or(err, s.findOwners(ctx, operations))
}

// findOwners reads the tasks that decide whether a rollout is unfinished, where their rows do not name
// the pool: the first that stopped, and all since.
func (s *source) findOwners(ctx context.Context, operations []model.Operation) error {
	model.NewestFirst(operations)
	anyStopped := false
	for i, operation := range slices.Backward(operations) {
		anyStopped = anyStopped || operation.Stopped()
		if !anyStopped || operation.Place.Pool != "" || !s.recall(operation.ID).seen.IsZero() {
			continue
		}
		followed, err := s.Follow(ctx, operation)
		if err != nil {
			return err
		}
		operations[i] = followed
	}
	return nil
}

func (s *source) Follow(ctx context.Context, operation model.Operation) (model.Operation, error) {
	item, err := s.read(ctx, operation.Place.Location, plan.Request{Action: "DescribeTaskInfo", Path: wire.Path("tasks", operation.ID)})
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
	reply, _ := s.read(ctx, operation.Place.Location, plan.Request{Action: "DescribeClusterEvents",
		Path: wire.Path("clusters", operation.Place.Cluster, "events"), Query: url.Values{"task_id": {operation.ID}}})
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

func readTask(item gjson.Result, operation model.Operation) model.Operation {
	fields := wire.Fields(item.Map())
	operation.ID = cmp.Or(wire.Text(fields["task_id"]), operation.ID)
	operation.Kind = strings.ReplaceAll(strings.TrimPrefix(cmp.Or(wire.Text(fields["task_type"]), operation.Kind), "nodepool_"), "_", " ")
	if taskType, known := taskTypes[fields["task_type"].Str]; known {
		operation.Type, operation.Setting = taskType.does, taskType.setting
	}
	operation.Status = cmp.Or(statuses[fields["state"].Str], model.InProgress)
	operation.Stage, operation.WaitReason = wire.Text(fields["current_stage"]), ""
	if state := fields["state"].Str; operation.Status == model.InProgress && state != "running" {
		operation.Stage = strings.Clone(state)
	}
	operation.Started = cmp.Or(wire.Time(fields["created"]), operation.Started)
	if !operation.InFlight() {
		operation.Ended = wire.Time(fields["updated"])
	}
	if operation.Status == model.Failed {
		operation.Message = cmp.Or(wire.Text(fields["error"].Get("message")), wire.Text(fields["error"].Get("code")))
	}
	if events := fields["events"].Array(); len(events) > 0 {
		last := events[len(events)-1]
		text := strings.ToLower(strings.ReplaceAll(last.Get("reason").Str+last.Get("message").Str, " ", ""))
		if strings.Contains(text, "disruptionbudget") {
			operation.WaitReason = wire.Text(last.Get("message"))
		}
	}
	for _, target := range []gjson.Result{fields["target"], fields["task"].Get("target")} {
		if id := cmp.Or(target.Get("nodepool_id").Str, target.Get("id").Str); operation.Place.Pool == "" &&
			id != operation.Place.Cluster && (target.Get("type").Str == "nodepool" || strings.HasPrefix(id, "np")) {
			operation.Place.Pool = strings.Clone(id)
		}
	}
	return operation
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
		known.nodes, known.total = map[string]bool{}, len(nodes)
		for _, node := range nodes {
			known.nodes[wire.Text(node.Get("instance_id"))], known.nodes[wire.Text(node.Get("node_name"))] = true, true
		}
		delete(known.nodes, "")
	}
	operation.Done, operation.FailedNodes = 0, 0
	for _, row := range rows {
		if !known.nodes[row.Get("data").Str] {
			continue
		}
		operation.Total = cmp.Or(len(item.Get("parameters.node_names").Array()), known.total)
		switch statuses[row.Get("status").Str] {
		case model.Succeeded:
			operation.Done++
		case model.Failed:
			operation.FailedNodes++
		}
	}
}

// PlanSteer pauses, resumes or cancels a task.
func (*Provider) PlanSteer(draft *plan.Draft, latest model.Operation) {
	impact := map[model.Verb]string{
		model.Pause:  "The batch of nodes under way finishes, then the task waits. ACK cancels a task that stays paused for 7 days.",
		model.Resume: "The task goes on with its next batch of nodes.",
		model.Cancel: "Nothing is rolled back: nodes already changed stay so and the rest keep their old settings, while new nodes get the pool's new ones.",
	}[draft.Verb]
	if latest.Stage == "pausing" && draft.Verb == model.Resume || latest.Stage == "cancelling" && draft.Verb != model.Cancel {
		draft.Refuse("", "task %s is still %s; try again once that has ended", latest.ID, latest.Stage)
		return
	}
	if paused := latest.Status == model.Paused; paused && draft.Verb == model.Pause || !paused && draft.Verb == model.Resume {
		draft.Add(diagnostic.Note, "", "task %s is %s", latest.ID, latest.Status)
		return
	}
	draft.Steps = append(draft.Steps, plan.Step{ID: string(draft.Verb), Title: string(draft.Verb) + " " + latest.ID, Effect: settings.NoEffect, Impact: impact, Awaits: &latest,
		Request: plan.Request{Action: describe.Verb(draft.Verb) + "Task", Method: http.MethodPost, Path: wire.Path("tasks", latest.ID, string(draft.Verb))}})
}
