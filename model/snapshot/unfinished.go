package snapshot

import "pooldeck/model"

// unfinished is a rollout that stopped halfway. The counts are absent where the provider gives none.
type unfinished struct {
	Operation  string       `json:"operation"`
	Kind       string       `json:"kind"`
	Status     model.Status `json:"status"`
	Message    string       `json:"message,omitempty"`
	NodesDone  *int         `json:"nodesDone,omitempty"`
	NodesTotal int          `json:"nodesTotal,omitempty"`
}

func unfinishedOf(operation *model.Operation) *unfinished {
	if operation == nil {
		return nil
	}
	record := &unfinished{
		Operation: operation.ID, Kind: operation.Kind, Status: operation.Status, Message: operation.Message,
	}
	if operation.Total > 0 {
		record.NodesDone = &operation.Done
		record.NodesTotal = operation.Total
	}
	return record
}

// on turns the record back into the pool's operation.
func (u *unfinished) on(pool *model.Pool) *model.Operation {
	if u == nil {
		return nil
	}
	operation := &model.Operation{
		ID: u.Operation, Kind: u.Kind, Status: u.Status, Message: u.Message, Total: u.NodesTotal,
		Source: pool.Source(), Place: pool.Place, ClusterName: pool.Cluster, PoolName: pool.Name,
	}
	if u.NodesDone != nil {
		operation.Done = *u.NodesDone
	}
	return operation
}
