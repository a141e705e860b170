package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/internal/textfile"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/snapshot"
)

type checkRecord struct {
	Verdict  string         `json:"verdict"`
	Findings []checkFinding `json:"findings"`
	// Allocatable is that of the only configuration. With several, each has its own.
	Allocatable    *snapshot.Allocatable  `json:"allocatable,omitempty"`
	Configurations []checkedConfiguration `json:"configurations,omitempty"`
}

type checkedConfiguration struct {
	Source      string                `json:"source"`
	Verdict     string                `json:"verdict"`
	Allocatable *snapshot.Allocatable `json:"allocatable,omitempty"`
}

type checkFinding struct {
	Severity string   `json:"severity"`
	Rule     string   `json:"rule"`
	Setting  string   `json:"setting"`
	Settings []string `json:"settings,omitempty"`
	Source   string   `json:"source,omitempty"`
	Message  string   `json:"message"`
}

// checkResult is the judgement of one of a file's configurations.
type checkResult struct {
	source   string
	node     kubelet.Node
	findings []diagnostic.Finding
}

func (in *invocation) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check FILE", Short: "Judge a KubeletConfiguration offline", Args: exactly("FILE"),
		Long: "Judge every KubeletConfiguration in a YAML or JSON file, bare or inside a wrapper such as a ConfigMap, " +
			"on the defaults that the file implies or, with --provider, on that provider's.",
		Example: "  pooldeck check kubelet.yaml --capacity cpu=4,memory=8Gi,ephemeral-storage=100Gi",
	}
	format := outputFlag(cmd, output.Table, output.JSON, output.YAML)
	capacity := cmd.Flags().StringArray("capacity", nil,
		"the node's capacity, a `LIST` such as cpu=4,memory=8Gi,ephemeral-storage=100Gi")
	version := cmd.Flags().String("kubelet-version", kubelet.ReferenceVersion, "judge for this `VERSION`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		node, err := in.describeNode(*capacity, *version)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("kubelet-version") {
			// Each configuration has its own default: a /configz reply may come from any version.
			node.Version = ""
		}
		results, err := in.checkFile(args[0], node)
		if err != nil {
			return err
		}
		withCapacity := len(*capacity) > 0
		record := newCheckRecord(results, withCapacity)
		if format.Structured() {
			in.out.Value(format.Format, record)
		} else {
			in.printCheck(record.Verdict, results, withCapacity)
		}
		hasFault := slices.ContainsFunc(results, func(result checkResult) bool { return kubelet.HasFault(result.findings) })
		return verdict(nil, hasFault)
	}
	return cmd
}

func (in *invocation) checkFile(path string, node kubelet.Node) ([]checkResult, error) {
	text, err := textfile.Read(path, in.streams.In, textfile.Small)
	if err != nil {
		return nil, err
	}
	var platforms []*kubelet.Platform
	for _, schema := range in.clouds.Schemas() {
		platforms = append(platforms, schema.Kubelet)
	}
	configurations, err := kubelet.ParseAll([]byte(text), platforms...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", textfile.Name(path), err)
	}
	var results []checkResult
	for _, configuration := range configurations {
		results = append(results, checkResult{configuration.Source, configuration.On(node), configuration.Check(node)})
	}
	return results, nil
}

func newCheckRecord(results []checkResult, withCapacity bool) checkRecord {
	record := checkRecord{Findings: []checkFinding{}}
	var all []diagnostic.Finding
	for _, result := range results {
		all = append(all, result.findings...)
		for _, f := range result.findings {
			finding := checkFinding{kubelet.SeverityWord(f.Severity), f.Rule, f.Key, f.Covers, result.source, f.Message}
			record.Findings = append(record.Findings, finding)
		}
		checked := checkedConfiguration{Source: result.source, Verdict: kubelet.Verdict(result.findings)}
		if withCapacity {
			checked.Allocatable = snapshot.AllocatableOf(result.node.Allocation())
		}
		if len(results) == 1 {
			record.Allocatable = checked.Allocatable
		}
		if result.source != "" {
			record.Configurations = append(record.Configurations, checked)
		}
	}
	record.Verdict = kubelet.Verdict(all)
	return record
}

func (in *invocation) printCheck(overall string, results []checkResult, withCapacity bool) {
	in.out.Linef("verdict: %s", overall)
	for _, result := range results {
		if result.source != "" {
			in.out.Linef("%s, on %s's defaults: %s", result.source, result.node.Platform, kubelet.Verdict(result.findings))
		}
		for _, finding := range result.findings {
			in.out.Linef("  %s (%s): %s", kubelet.SeverityWord(finding.Severity), finding.Rule, finding.Message)
		}
		if !withCapacity {
			continue
		}
		for _, resource := range describe.Resources {
			share := resource.Of(result.node.Allocation())
			in.out.Linef("allocatable %s: %s", resource.Title, resource.Show(share, share.Allocatable))
		}
	}
}

// kubeletVersionShape takes one version with any patch and vendor suffix, but no list or range, and not 1.3 for 1.30.
var kubeletVersionShape = regexp.MustCompile(`^v?1\.[1-9]\d(\.(\d+|x))?([-+][A-Za-z][\w.+-]*)?$`)

func (in *invocation) describeNode(capacity []string, version string) (kubelet.Node, error) {
	node := kubelet.Node{Version: version, Machine: kubelet.Machine{Exact: true}}
	if !kubelet.ValidVersion(version) || !kubeletVersionShape.MatchString(version) {
		return node, fmt.Errorf("%q is not a kubelet version; write it like %s", version, kubelet.ReferenceVersion)
	}
	if len(in.globals.Providers) > 1 {
		return node, errors.New("check takes the defaults of one provider; name only one")
	}
	for _, name := range in.globals.Providers {
		cloud, err := in.clouds.Find(name)
		if err != nil {
			return node, err
		}
		node.Platform = cloud.Schema.Kubelet
	}
	err := setCapacities(&node.Machine, capacity)
	if err != nil {
		return node, fmt.Errorf("--capacity: %w", err)
	}
	return node, nil
}
