package sandbox

import "pooldeck/internal/sandbox/cloud"

// AutoRepair has GKE repair a node of the pool. The operation has either finished, or runs for good.
func (s *Server) AutoRepair(pool string, finished bool) (operationID string) {
	defer s.lock()()
	outcome := cloud.Unfinished
	if finished {
		outcome = cloud.Succeeded
	}
	return s.world.Repair(s.find(pool), outcome).ID
}
