package cloud

// Repair lists an automatic repair of one of the pool's nodes. It runs beside the pool's own operations,
// and stays in the state that it is given.
func (w *World) Repair(pool *Pool, outcome Outcome) *Operation {
	op := &Operation{
		Work: Work{Type: "AUTO_REPAIR_NODES"}, Cluster: pool.Cluster, Pool: pool, Outcome: outcome,
		ID: pool.Cluster.OperationID(w.NextSeed(), w.Now), Started: w.Now,
	}
	if op.Over() {
		op.Ended = w.Now
	}
	op.note(Started, w.Now)
	w.Operations = append(w.Operations, op)
	return op
}
