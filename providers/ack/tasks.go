package ack

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

const (
	tasksPerPage = 50
	// lately is how long a finished task is still worth the call that says more of it.
	lately = time.Hour
)

func (s *source) Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error) {
	found := make([][]model.Operation, len(clusters))
	failures := make([]error, len(clusters))
	parallel.Each(clusters, func(i int, cluster *model.Cluster) { found[i], failures[i] = s.tasksOf(ctx, cluster) })
	return slices.Concat(found...), cmp.Or(failures...)
}

func (s *source) taskPage(ctx context.Context, cluster *model.Cluster, number int) ([]gjson.Result, int, error) {
	reply, err := s.read(ctx, cluster.Location, plan.Request{
		Action: "DescribeClusterTasks",
		Path:   wire.Path("clusters", cluster.ID, "tasks"),
		Query:  url.Values{"page_size": {strconv.Itoa(tasksPerPage)}, "page_number": {strconv.Itoa(number)}, "detail": {"true"}},
	})
	if err != nil {
		return nil, 0, err
	}
	items, err := wire.Items(reply.Get("tasks"), "tasks")
	return items, int(reply.Get("page_info.total_count").Int()), err
}

// latestTasks reads the end of the list that holds the newest tasks; ACK does not say which that is.
func (s *source) latestTasks(ctx context.Context, cluster *model.Cluster) ([]gjson.Result, error) {
	items, total, err := s.taskPage(ctx, cluster, 1)
	perPage := len(items)
	if err != nil || perPage < 2 || total <= perPage {
		return items, err
	}
	isOldestFirst := wire.Time(items[0].Get("created")).Before(wire.Time(items[perPage-1].Get("created")))
	if !isOldestFirst {
		return items, nil
	}
	newest, _, err := s.taskPage(ctx, cluster, (total+perPage-1)/perPage)
	return append(items, newest...), err
}

func (s *source) tasksOf(ctx context.Context, cluster *model.Cluster) ([]model.Operation, error) {
	items, listErr := s.latestTasks(ctx, cluster)
	inCluster := model.Operation{
		Source:      model.SourceID{Provider: schema.Provider, Scope: s.account.Profile()},
		Place:       model.Place{Location: cluster.Location, Cluster: cluster.ID},
		ClusterName: cluster.Name,
	}
	var operations []model.Operation
	for _, item := range items {
		operation := readTask(item, inCluster)
		if operation.ID != "" {
			operations = append(operations, s.complete(ctx, operation))
		}
	}
	ownersErr := s.findOwners(ctx, operations)
	return operations, cmp.Or(listErr, ownersErr)
}

// complete adds what a plain row lacks where that matters: the task's pool, and the cause of a failure.
func (s *source) complete(ctx context.Context, operation model.Operation) model.Operation {
	known := s.recall(operation.ID)
	if known.final != nil {
		return *known.final
	}
	operation.Place.Pool = cmp.Or(operation.Place.Pool, known.pool)
	isWorthAsking := known.seen.IsZero() || providers.PriorityOf(ctx) == providers.Operator
	lacksPool := operation.InFlight() && operation.Place.Pool == "" && isWorthAsking
	failedLately := operation.Status == model.Failed && time.Since(operation.Ended) < lately
	if !lacksPool && !failedLately {
		return operation
	}
	followed, err := s.Follow(ctx, operation)
	if err != nil {
		return operation
	}
	return followed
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
