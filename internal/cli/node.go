package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/model/words"
)

var nodeHelp = map[model.WriteKind]string{
	model.CordonKind:   "Keep new pods off nodes",
	model.UncordonKind: "Let pods onto nodes again",
	model.DrainKind:    "Cordon nodes and evict their pods, within their disruption budgets",
	model.RepairKind:   "Have the provider repair nodes",
	model.RemoveKind:   "Drain nodes, remove them, and lower the pool's size",
}

func (in *invocation) nodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "node",
		Short:   "Cordon, uncordon, drain, repair or remove nodes",
		Example: "  pooldeck node drain gke-prod-eu-web-1a2b3c4d-x7k2\n  pooldeck node cordon --pool prod-eu/web",
		RunE:    needsSubcommand,
	}
	for _, kind := range model.NodeKinds {
		cmd.AddCommand(in.nodeActionCommand(kind))
	}
	return cmd
}

// needsSubcommand fails where cobra would print the help and succeed.
func needsSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			names = append(names, sub.Name())
		}
	}
	if len(args) == 0 {
		return fmt.Errorf("`%s` needs one of %s", cmd.CommandPath(), words.Either(names))
	}
	return fmt.Errorf("`%s` has no %q%s", cmd.CommandPath(), args[0], words.Suggest(args[0], names, "use "+words.Either(names)))
}

func (in *invocation) nodeActionCommand(kind model.WriteKind) *cobra.Command {
	cmd := &cobra.Command{
		Use:               string(kind) + " (NODE... | --pool POOL)",
		Short:             nodeHelp[kind],
		Long:              nodeHelp[kind] + ".\n\nNODE is NAME or POOL/NAME. `pooldeck nodes` lists them.",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := addWriteFlags(cmd).withDetach()
	wholePool := cmd.Flags().String("pool", "", "every node of `POOL`")
	_ = cmd.RegisterFlagCompletionFunc("pool", in.completePool)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		ctx := cmd.Context()
		hasPool := cmd.Flags().Changed("pool")
		switch {
		case hasPool && len(names) > 0:
			return errors.New("--pool means every node of the pool; to name some, leave it out and write POOL/NAME")
		case !hasPool && len(names) == 0:
			return fmt.Errorf("no node is named; usage: %s", cmd.UseLine())
		}
		w, err := in.newWriter(ctx, flags)
		if err != nil {
			return err
		}
		intent := plan.NodeIntent{Kind: kind}
		finder := &nodeFinder{finder: w.finder(), findsRemoved: kind == model.RemoveKind}
		if hasPool {
			intent.Targets, err = finder.findWholePool(ctx, *wholePool)
		} else {
			intent.Targets, err = finder.findAll(ctx, names)
		}
		if err != nil {
			return err
		}
		return w.write(ctx, intent)
	}
	return cmd
}

// nodeFinder resolves the names of nodes. It lists the fleet's nodes only for a bare name, and only once.
type nodeFinder struct {
	*finder
	// findsRemoved also looks in the journal, so that a rerun of a removal finds the nodes that have gone.
	findsRemoved bool
	withNodes    []*model.Pool
}

func (f *nodeFinder) findWholePool(ctx context.Context, text string) ([]plan.NodeTarget, error) {
	pool, err := f.toWrite(ctx, text)
	return []plan.NodeTarget{{Pool: pool, WholePool: true}}, err
}

// findAll gives each pool's nodes together, in the order that they were named.
func (f *nodeFinder) findAll(ctx context.Context, texts []string) ([]plan.NodeTarget, error) {
	var targets []plan.NodeTarget
	for _, text := range texts {
		pool, name, err := f.findNode(ctx, strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(targets, func(target plan.NodeTarget) bool { return target.Pool.Key == pool.Key })
		if i < 0 {
			i = len(targets)
			targets = append(targets, plan.NodeTarget{Pool: pool})
		}
		targets[i].Names = append(targets[i].Names, name)
	}
	return targets, nil
}

func (f *nodeFinder) findNode(ctx context.Context, text string) (pool *model.Pool, name string, err error) {
	text = strings.TrimPrefix(text, "node/") // as `kubectl get nodes -o name` prints it
	slash := strings.LastIndexByte(text, '/')
	name = text[slash+1:]
	switch {
	case name == "":
		return nil, "", fmt.Errorf("%q names no node; write NAME or POOL/NAME, or use --pool for all of a pool's", text)
	case slash >= 0:
		pool, err = f.toWrite(ctx, text[:slash])
	default:
		pool, err = f.poolWithNode(ctx, name)
	}
	return pool, name, err
}

func (f *nodeFinder) poolWithNode(ctx context.Context, name string) (*model.Pool, error) {
	err := f.listNodes(ctx)
	if err != nil {
		return nil, err
	}
	homes := poolsWithNode(f.withNodes, name)
	if len(homes) == 0 {
		// A machine that never joined is only in its cloud's list.
		f.withNodes = f.app.Inventory.WithInstances(ctx, f.withNodes)
		homes = poolsWithNode(f.withNodes, name)
	}
	switch len(homes) {
	case 0:
		return f.poolOfUnlistedNode(ctx, name)
	case 1:
		return homes[0], nil
	}
	lines := []string{fmt.Sprintf("%q is ambiguous; use one of:", name)}
	for _, pool := range homes {
		lines = append(lines, "  "+pool.String()+"/"+name)
	}
	return nil, errors.New(strings.Join(lines, "\n"))
}

func (f *nodeFinder) poolOfUnlistedNode(ctx context.Context, name string) (*model.Pool, error) {
	if f.findsRemoved {
		address, err := f.app.Writes.PoolThatRemoved(name)
		if err != nil {
			return nil, err
		}
		if address != "" {
			return f.toWrite(ctx, address)
		}
	}
	return nil, fmt.Errorf("no node that could be listed is called %q%s", name,
		words.Suggest(name, model.NodeNames(f.withNodes...), "`pooldeck nodes` lists them, and POOL/NAME says where to look"))
}

// listNodes asks Kubernetes, and the cloud for the pools whose cluster cannot be read.
func (f *nodeFinder) listNodes(ctx context.Context) error {
	if f.withNodes != nil {
		return nil
	}
	_, err := f.list(ctx)
	if err != nil {
		return err
	}
	var known, unknown []*model.Pool
	for _, pool := range f.withUsage(ctx, f.app, query.Query{}).Pools {
		if pool.NodesKnown() {
			known = append(known, pool)
		} else {
			unknown = append(unknown, pool)
		}
	}
	f.withNodes = append(known, f.app.Inventory.WithInstances(ctx, unknown)...)
	return nil
}

func poolsWithNode(pools []*model.Pool, name string) []*model.Pool {
	return slices.DeleteFunc(slices.Clone(pools), func(pool *model.Pool) bool {
		return !slices.ContainsFunc(pool.JoinNodes(), func(node model.Node) bool { return node.IsCalled(name) })
	})
}
