package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/words"
)

func (in *invocation) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "delete POOL",
		Short:             "Delete a pool and its nodes",
		Args:              exactly("POOL"),
		ValidArgsFunction: in.completePool,
	}
	flags := addWriteFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		w, err := in.newWriter(ctx, flags)
		if err != nil {
			return err
		}
		pool, err := w.finder().toWrite(ctx, args[0])
		missing, isMissing := errors.AsType[*inventory.Missing](err)
		address, isFull := in.fullAddress(args[0])
		switch {
		case isFull && isMissing && len(missing.Candidates) == 0:
			return w.deleteMissing(ctx, address, missing)
		case err != nil:
			return err
		}
		return w.write(ctx, plan.DeleteIntent{Pool: pool})
	}
	return cmd
}

// deleteMissing calls the delete of a pool that is not there "no change", so that a script can be rerun,
// unless the address looks like a slip for a pool that still runs.
func (w *writer) deleteMissing(ctx context.Context, address model.Address, missing *inventory.Missing) error {
	for _, neighbour := range missing.Neighbours {
		isMisspelt := strings.EqualFold(neighbour.Name, strings.TrimSpace(address.Name))
		hasExtraPart := strings.HasPrefix(address.Name, neighbour.Name+"/")
		if isMisspelt || hasExtraPart {
			return missing
		}
	}
	if missing.NoCluster {
		err := w.ruleOutOtherClusters(ctx, address)
		if err != nil {
			return fmt.Errorf("%w; %w", missing, err)
		}
	}
	if !w.format.Structured() {
		w.out.Linef("no change: %v", missing)
		return nil
	}
	planned := &plan.Plan{Kind: model.DeleteKind, Pool: &model.Pool{Address: address}}
	planned.Add(diagnostic.Note, "", "%v", missing)
	w.show(plan.ReviewOf(planned))
	return nil
}

// ruleOutOtherClusters fails if a cluster with the same name, or nearly, is somewhere else.
func (w *writer) ruleOutOtherClusters(ctx context.Context, address model.Address) error {
	fleet, err := w.fleet(ctx, w.app)
	if err != nil {
		return err
	}
	var namesakes, clustersWithPool []string
	for _, pool := range clustersCalled(address.Cluster, fleet.Pools) {
		namesakes = append(namesakes, strings.TrimSuffix(pool.String(), "/"+pool.Name))
	}
	if len(namesakes) > 0 {
		return fmt.Errorf("there is a cluster of that name at %s, so check the address", strings.Join(namesakes, " and "))
	}
	for _, pool := range inventory.Matching(address.Name, fleet.Pools) {
		clustersWithPool = append(clustersWithPool, pool.Cluster)
	}
	if nearest := words.Nearest(address.Cluster, clustersWithPool); nearest != "" {
		return fmt.Errorf("did you mean cluster %s?", nearest)
	}
	if !fleet.Complete() {
		return errors.New("it may be in a source that could not be read, so check the address")
	}
	return nil
}
