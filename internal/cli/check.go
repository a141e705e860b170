package cli

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/internal/textfile"
	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/snapshot"
)

type checkRecord struct {
	Verdict     string                `json:"verdict"`
	Findings    []checkFinding        `json:"findings"`
	Allocatable *snapshot.Allocatable `json:"allocatable,omitempty"`
}

type checkFinding struct {
	Severity kubelet.Severity `json:"severity"`
	Rule     string           `json:"rule"`
	Setting  string           `json:"setting"`
	Message  string           `json:"message"`
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check FILE", Short: "Judge a KubeletConfiguration offline", Args: exactly("FILE"),
		Long:    "Judge a KubeletConfiguration in YAML or JSON, on the kubelet's own defaults or, with --provider, on that provider's.",
		Example: "  pooldeck check kubelet.yaml --capacity cpu=4,memory=8Gi,ephemeral-storage=100Gi",
	}
	format := outputFlag(cmd, output.Table, output.JSON, output.YAML)
	capacity := cmd.Flags().StringSlice("capacity", nil, "the node's capacity, a `LIST` such as cpu=4,memory=8Gi,ephemeral-storage=100Gi")
	version := cmd.Flags().String("kubelet-version", kubelet.ReferenceVersion, "judge for this `VERSION`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		node, err := a.describeNode(*capacity, *version)
		if err != nil {
			return err
		}
		text, err := textfile.Read(args[0], a.streams.In, textfile.Small)
		if err != nil {
			return err
		}
		var findings []kubelet.Finding
		if node.Settings, findings, err = kubelet.Parse([]byte(text)); err != nil {
			return fmt.Errorf("%s: %w", textfile.Name(args[0]), err)
		}
		findings = kubelet.Sort(append(findings, node.Check()...))
		record := checkRecord{Verdict: kubelet.Verdict(findings), Findings: []checkFinding{}}
		for _, finding := range findings {
			record.Findings = append(record.Findings, checkFinding{finding.Severity, finding.Rule, finding.Setting, finding.Message})
		}
		if len(*capacity) > 0 {
			record.Allocatable = snapshot.AllocatableOf(node.Allocation())
		}
		a.printCheck(record, node, format.Format)
		return verdict(nil, record.Verdict != "ok")
	}
	return cmd
}

func (a *app) printCheck(record checkRecord, node kubelet.Node, format output.Format) {
	if format.Structured() {
		a.out.Value(format, record)
		return
	}
	a.out.Linef("verdict: %s", record.Verdict)
	for _, finding := range record.Findings {
		a.out.Linef("  %s (%s): %s", finding.Severity, finding.Rule, finding.Message)
	}
	for _, resource := range model.Resources {
		if share := resource.Of(node.Allocation()); record.Allocatable != nil {
			a.out.Linef("allocatable %s: %s", resource.Title, resource.Show(share, share.Allocatable))
		}
	}
}

func (a *app) describeNode(capacity []string, version string) (kubelet.Node, error) {
	node := kubelet.Node{Version: version, Machine: kubelet.Machine{Exact: true}}
	if !kubelet.ValidVersion(version) {
		return node, fmt.Errorf("%q is not a kubelet version; write it like %s", version, kubelet.ReferenceVersion)
	}
	if len(a.flags.providers) > 1 {
		return node, errors.New("check takes the defaults of one provider; name only one")
	}
	for _, name := range a.flags.providers {
		schema, err := schemaOf(name)
		if err != nil {
			return node, err
		}
		node.Platform = schema.Kubelet
	}
	for _, item := range capacity {
		if err := setCapacity(&node.Machine, item); err != nil {
			return node, fmt.Errorf("--capacity: %w", err)
		}
	}
	return node, nil
}

func setCapacity(machine *kubelet.Machine, item string) error {
	const smallestNode = 1 << 20
	names := []string{"cpu", "memory", "ephemeral-storage", "numaNodes", "podCIDRMaskSize"}
	name, text, _ := strings.Cut(item, "=")
	name = strings.TrimSpace(name)
	quantity, err := model.ParseQuantity(strings.TrimSpace(text))
	amount := quantity.Value()
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case quantity.Sign() <= 0 || quantity.AsApproximateFloat64() > math.MaxInt64/1024:
		return fmt.Errorf("%s=%s is not a size that a node can have", name, text)
	case (name == names[1] || name == names[2]) && amount < smallestNode:
		return fmt.Errorf("%s=%s is %d bytes; add a unit, as in 8Gi", name, text, amount)
	}
	switch name {
	case names[0]:
		machine.CPUMillis = quantity.MilliValue()
	case names[1]:
		machine.MemoryBytes = amount
	case names[2]:
		machine.DiskBytes = amount
	case names[3]:
		machine.NUMANodes = int(amount)
	case names[4]:
		machine.PodCIDRMask = int(amount)
	default:
		return fmt.Errorf("unknown resource %q%s", name, model.Suggest(name, names, "use "+model.Either(names)))
	}
	return nil
}
