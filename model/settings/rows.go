package settings

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

// AnnotationBudget is Kubernetes' limit, in bytes, on all the annotations of one object.
const AnnotationBudget = 256 << 10

// LabelsRow is the row for Kubernetes node labels.
func LabelsRow(path string, shape Shape) Setting {
	return Setting{Key: KeyLabels, Path: path, Shape: shape, Check: checkLabel, Help: "Kubernetes labels on every node."}
}

// TaintsRow is the row for Kubernetes node taints.
func TaintsRow(path string, access Access) Setting {
	return Setting{Key: KeyTaints, Path: path, Kind: Taint, Shape: Taints, Access: access, Check: checkTaint,
		Help: "Kubernetes taints on every node. A taint is identified by its key and effect."}
}

// AnnotationsRow is the row for annotations on the pool itself.
func AnnotationsRow() Setting {
	return Setting{Key: KeyAnnotations, Aliases: []Alias{{Key: "effectiveAnnotations"}}, Path: "annotations",
		Shape:  Object,
		Effect: NoEffect, Check: checkAnnotation,
		Help: "Annotations on the pool, whoever set them. They do not reach nodes."}
}

func checkName(key string) error {
	if len(content.IsLabelKey(key)) > 0 {
		return fmt.Errorf("%q is not a valid key; use at most 63 letters, digits, '-', '_' and '.', starting and ending "+
			"with a letter or digit, after an optional DNS subdomain and '/'", key)
	}
	return nil
}

func checkLabel(key, value string) error {
	if len(content.IsLabelValue(value)) > 0 {
		return fmt.Errorf("%q is not a valid value; use at most 63 letters, digits, '-', '_' and '.', starting and ending "+
			"with a letter or digit", value)
	}
	return checkName(key)
}

func checkTaint(key, taints string) error {
	for _, taint := range SplitTaints(taints) {
		value, _ := cutTaint(taint)
		if err := checkLabel(key, value); err != nil {
			return err
		}
	}
	return nil
}

func checkAnnotation(key, _ string) error { return checkName(strings.ToLower(key)) }

// AnnotationBytes is how much of AnnotationBudget a pool's annotations take.
func AnnotationBytes(values Values) (total int) {
	for _, entry := range values.Under(KeyAnnotations + ".") {
		total += len(entry.Key) - len(KeyAnnotations+".") + len(entry.Text)
	}
	return total
}

// SizingRows are the rows for size and autoscaling, in nodes of the whole pool. The provider computes them.
func SizingRows(least, most int64) []Setting {
	return []Setting{
		{
			Key:      KeySize,
			Kind:     Int,
			Unit:     "nodes",
			Required: true,
			Range:    &Range{0, most},
			Help:     "Target number of nodes in the whole pool.",
		},
		{Key: KeyAutoscaling, Kind: Bool, Required: true, Help: "Whether the autoscaler decides the size."},
		{
			Key:      KeyMin,
			Kind:     Int,
			Unit:     "nodes",
			Required: true,
			Range:    &Range{least, most},
			Help:     "Fewest nodes in the whole pool.",
		},
		{
			Key:      KeyMax,
			Kind:     Int,
			Unit:     "nodes",
			Required: true,
			Range:    &Range{least, most},
			Help:     "Most nodes in the whole pool.",
		},
	}
}

// The headings under which settings are shown, in order.
const (
	GroupSize         = "Size"
	GroupMachine      = "Machine"
	GroupLabels       = "Labels and taints"
	GroupManagement   = "Management"
	GroupNetwork      = "Network and access"
	GroupEviction     = "Eviction"
	GroupReserved     = "Reserved resources"
	GroupResources    = "CPU, memory and pods"
	GroupImages       = "Images and logs"
	GroupRates        = "Request rates"
	GroupKubeletOther = "Other kubelet settings"
)

// KubeletRows completes rows that are written with bare kubelet names and paths under one object.
// A row without a path uses its name.
func KubeletRows(object string, rows []Setting) []Setting {
	for i := range rows {
		row := &rows[i]
		row.Path = object + "." + cmp.Or(row.Path, row.Key)
		row.Key = KubeletPrefix + row.Key
		for j := range row.Aliases {
			row.Aliases[j].Key = KubeletPrefix + row.Aliases[j].Key
		}
	}
	return rows
}
