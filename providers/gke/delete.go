package gke

import (
	"net/http"

	"pooldeck/model/plan"
	"pooldeck/providers/google"
)

// PlanDelete plans a delete. GKE takes no etag for it.
func (*Provider) PlanDelete(draft *plan.Draft) {
	pool := draft.Pool
	draft.Delete("GKE drains and deletes them.", plan.Request{Method: http.MethodDelete, Path: poolPath(pool)}, nil)
	draft.Steps[0].VendorCommand = google.Gcloud(pool, "node-pools", "delete", pool.Name, "--cluster="+pool.Cluster)
}
