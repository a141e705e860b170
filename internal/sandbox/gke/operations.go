package gke

import (
	"cmp"
	"slices"
	"time"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

var operationTypes = map[cloud.Kind]string{
	cloud.Configure: "UPDATE_CLUSTER", cloud.Create: "CREATE_NODE_POOL", cloud.Delete: "DELETE_NODE_POOL", cloud.Scale: "SET_NODE_POOL_SIZE",
	cloud.InPlace: "UPGRADE_NODES", cloud.Replace: "UPGRADE_NODES", cloud.Upgrade: "UPGRADE_NODES", cloud.Rollback: "UPGRADE_NODES",
	cloud.ClusterWide: "UPGRADE_MASTER",
}

func operationJSON(op *cloud.Operation, now time.Time) string {
	// Unlike the links in a pool, these carry the project's number.
	base := link(op.Cluster, op.Cluster.Project.Number)
	target := base + "/clusters/" + op.Cluster.Name
	if op.Pool != nil {
		target += "/nodePools/" + op.Pool.ID
	}
	state, code, problem, detail := "RUNNING", 0, "", ""
	switch {
	case op.Outcome == cloud.Failed:
		state, code, problem = "DONE", 8, op.Failure
	case op.Outcome == cloud.Cancelled:
		state, code, problem = "DONE", 1, "Operation was aborted: "+op.ID+"."
	case op.Over():
		state = "DONE"
	case op.Cancelling:
		state = "ABORTING"
	case op.Stalled():
		detail = cloud.StallReason
	case op.Started.Equal(now):
		state = "PENDING"
	}
	return doc.Object(
		"name", doc.String(op.ID), "zone", doc.String(op.Cluster.Location), "operationType", doc.String(cmp.Or(op.Type, operationTypes[op.Kind])),
		"status", doc.String(state), "selfLink", doc.String(base+"/operations/"+op.ID), "targetLink", doc.String(target),
		"detail", doc.NonZero(doc.String(cmp.Or(problem, detail))), "statusMessage", doc.NonZero(doc.String(problem)),
		"startTime", google.Time(op.Started), "endTime", google.Time(op.Ended), "progress", progressJSON(op, now),
		"error", doc.If(code != 0, doc.Object("code", doc.Int(code), "message", doc.String(problem))),
	)
}

func progressJSON(op *cloud.Operation, now time.Time) string {
	metric := func(name string, n int) string { return doc.Object("name", doc.String(name), "intValue", doc.Int64(n)) }
	if op.Kind == cloud.InPlace || op.Kind == cloud.Configure {
		return doc.Object("metrics", doc.List(metric("NODES_TOTAL", 0)))
	}
	if !op.Kind.ReplacesNodes() {
		return ""
	}
	failed, delay := 0, 0
	if op.Outcome == cloud.Failed {
		failed = min(1, op.Total)
	}
	if op.Stalled() {
		delay = 1 + int(now.Sub(op.HeldSince).Seconds())
	}
	metrics := []string{
		metric("NODES_TOTAL", op.Total), metric("NODES_FAILED", failed), metric("NODES_COMPLETE", op.Done),
		metric("NODES_DONE", op.Done+failed), metric("NODE_PDB_DELAY_SECONDS", delay),
	}
	if op.Soak > 0 && !op.Over() {
		metrics = append(metrics, doc.Object("name", `"UPGRADE_STAGE"`, "stringValue", doc.String(blueGreenPhase(op))))
	}
	return doc.Object("metrics", doc.List(metrics...))
}

func listOperations(call *rest.Call) (string, error) {
	operations := google.Operations(call, cloud.GKE)
	var missing []string
	if clusters := google.Clusters(call, cloud.GKE); call.Partial && len(clusters) > 0 {
		missing = clusters[0].Zones
	}
	operations = slices.DeleteFunc(operations, func(op *cloud.Operation) bool {
		return slices.Contains(missing, op.Cluster.Zones[0])
	})
	listed := doc.ListOf(operations, func(op *cloud.Operation) string { return operationJSON(op, call.World.Now) })
	return doc.Object("operations", doc.NonZero(listed), "missingZones", doc.NonZero(doc.Strings(missing...))), nil
}

func getOperation(call *rest.Call) (string, error) {
	op, err := google.Operation(call)
	if err != nil {
		return "", err
	}
	return operationJSON(op, call.World.Now), nil
}

func cancelOperation(call *rest.Call) (string, error) {
	op, err := google.Operation(call)
	if err != nil {
		return "", err
	}
	call.Pool = op.Pool
	if _, err := request(google.Message{"operationId": google.String}).Read(call); err != nil {
		return "", err
	}
	if op.Over() {
		return "", google.Precondition("Operation %s has already finished.", op.ID)
	}
	if !op.Kind.ReplacesNodes() {
		return "", google.Invalid("Operation %s cannot be cancelled: only node upgrades can.", op.ID)
	}
	call.Steer(op)
	call.World.Cancel(op)
	return "{}", nil
}

func completeUpgrade(call *rest.Call) (string, error) {
	pool, err := findPool(call, call.Args[3])
	if err != nil {
		return "", err
	}
	if _, err := (google.Message{}).Read(call); err != nil {
		return "", err
	}
	op := pool.Active
	if op == nil || !op.Soaking() {
		return "", google.Precondition("Node pool %q is not in the soak phase of a blue-green upgrade.", pool.Name)
	}
	call.Steer(op)
	op.Release(call.World.Now)
	return "{}", nil
}
