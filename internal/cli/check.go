package cli

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/internal/textfile"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/snapshot"
	"pooldeck/model/words"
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

func (a *app) checkCommand() *cobra.Command {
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
		node, err := a.describeNode(*capacity, *version)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("kubelet-version") {
			// Each configuration has its own default: a /configz reply may come from any version.
			node.Version = ""
		}
		results, err := a.checkFile(args[0], node)
		if err != nil {
			return err
		}
		withCapacity := len(*capacity) > 0
		record := newCheckRecord(results, withCapacity)
		if format.Structured() {
			a.out.Value(format.Format, record)
		} else {
			a.printCheck(record.Verdict, results, withCapacity)
		}
		hasFault := slices.ContainsFunc(results, func(result checkResult) bool { return kubelet.HasFault(result.findings) })
		return verdict(nil, hasFault)
	}
	return cmd
}

func (a *app) checkFile(path string, node kubelet.Node) ([]checkResult, error) {
	text, err := textfile.Read(path, a.streams.In, textfile.Small)
	if err != nil {
		return nil, err
	}
	configurations, err := kubelet.ParseAll([]byte(text))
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

func (a *app) printCheck(overall string, results []checkResult, withCapacity bool) {
	a.out.Linef("verdict: %s", overall)
	for _, result := range results {
		if result.source != "" {
			a.out.Linef("%s, on %s's defaults: %s", result.source, result.node.Platform, kubelet.Verdict(result.findings))
		}
		for _, finding := range result.findings {
			a.out.Linef("  %s (%s): %s", kubelet.SeverityWord(finding.Severity), finding.Rule, finding.Message)
		}
		if !withCapacity {
			continue
		}
		for _, resource := range describe.Resources {
			share := resource.Of(result.node.Allocation())
			a.out.Linef("allocatable %s: %s", resource.Title, resource.Show(share, share.Allocatable))
		}
	}
}

// kubeletVersionShape takes one version with any patch and vendor suffix, but no list or range, and not 1.3 for 1.30.
var kubeletVersionShape = regexp.MustCompile(`^v?1\.[1-9]\d(\.(\d+|x))?([-+][A-Za-z][\w.+-]*)?$`)

func (a *app) describeNode(capacity []string, version string) (kubelet.Node, error) {
	node := kubelet.Node{Version: version, Machine: kubelet.Machine{Exact: true}}
	if !kubelet.ValidVersion(version) || !kubeletVersionShape.MatchString(version) {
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
	err := setCapacities(&node.Machine, capacity)
	if err != nil {
		return node, fmt.Errorf("--capacity: %w", err)
	}
	return node, nil
}

func setCapacities(machine *kubelet.Machine, lists []string) error {
	const example = "write it like cpu=4,memory=8Gi"
	var given []string
	for _, list := range lists {
		items := strings.FieldsFunc(strings.TrimSpace(list), func(r rune) bool { return r == ',' || r == '\n' })
		if len(items) == 0 {
			return errors.New("it is empty; " + example)
		}
		for _, item := range items {
			name, text, found := strings.Cut(item, "=")
			name, text = strings.TrimSpace(name), strings.TrimSpace(text)
			if !found || strings.Contains(text, "=") {
				return fmt.Errorf("%q is not one resource and its size; %s", item, example)
			}
			if slices.Contains(given, name) {
				return fmt.Errorf("%s is given twice; keep one of them", name)
			}
			given = append(given, name)
			err := setCapacity(machine, name, text)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func setCapacity(machine *kubelet.Machine, name, text string) error {
	const mostNUMANodes, longestMask = 1024, 30
	var err error
	switch name {
	case "cpu":
		machine.CPUMillis, err = parseCapacityMillis(text)
	case "memory":
		machine.MemoryBytes, err = parseCapacityBytes(text)
	case "ephemeral-storage":
		machine.DiskBytes, err = parseCapacityBytes(text)
	case "numaNodes":
		machine.NUMANodes, err = parseCapacityCount(text, mostNUMANodes)
	case "podCIDRMaskSize":
		machine.PodCIDRMask, err = parseCapacityCount(strings.TrimPrefix(text, "/"), longestMask)
	default:
		names := []string{"cpu", "memory", "ephemeral-storage", "numaNodes", "podCIDRMaskSize"}
		return fmt.Errorf("unknown resource %q%s", name, words.Suggest(name, names, "use "+words.Either(names)))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func parseCapacityMillis(text string) (int64, error) {
	// The most that Linux supports.
	const mostCores = 8192
	quantity, err := settings.ParseQuantity(text)
	if err != nil {
		return 0, err
	}
	cores := quantity.AsApproximateFloat64()
	if cores < 0.1 || cores > mostCores {
		return 0, fmt.Errorf("%s is not a size that a node can have; give its cores, as in 4 or 3500m", text)
	}
	return quantity.MilliValue(), nil
}

func parseCapacityBytes(text string) (int64, error) {
	const smallestNode = 1 << 20
	quantity, err := settings.ParseQuantity(text)
	switch {
	case err != nil:
		return 0, err
	case quantity.Sign() <= 0 || quantity.AsApproximateFloat64() > math.MaxInt64/1024:
		return 0, fmt.Errorf("%s is not a size that a node can have", text)
	case quantity.Value() < smallestNode:
		return 0, fmt.Errorf("%s is %d bytes; add a unit, as in 8Gi", text, quantity.Value())
	}
	return quantity.Value(), nil
}

func parseCapacityCount(text string, most int) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > most {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, most)
	}
	return count, nil
}
