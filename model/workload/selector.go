package workload

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// podSelector picks pods by namespace and labels.
type podSelector struct {
	labels     labels.Selector
	namespaces []string
	// namespaceLabels picks further namespaces. It may be nil.
	namespaceLabels labels.Selector
	// anchor is a label that every selected pod has, if there is one.
	anchor label
}

type label struct{ key, value string }

func newPodSelector(from *metav1.LabelSelector, namespaces ...string) *podSelector {
	selector := &podSelector{labels: parseSelector(from), namespaces: slices.Clone(namespaces)}
	if from == nil {
		return selector
	}
	// Labels such as component=server are on many workloads, so the longest value is the best guess at a rare one.
	for _, key := range slices.Sorted(maps.Keys(from.MatchLabels)) {
		if value := from.MatchLabels[key]; len(value) > len(selector.anchor.value) {
			selector.anchor = label{key, value}
		}
	}
	return selector
}

// parseSelector reads a selector that is absent or malformed as matching nothing.
func parseSelector(from *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(from.DeepCopy())
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

// key is the same for selectors that pick the same pods in the same way.
func (s *podSelector) key() string {
	return fmt.Sprint(s.labels, s.labels.Empty(), s.namespaces, s.namespaceLabels)
}

func (s *podSelector) needsNamespaces() bool {
	return s.namespaceLabels != nil && !s.namespaceLabels.Empty()
}

func (c *Cluster) selects(selector *podSelector, set *labelSet) bool {
	inNamespace := slices.Contains(selector.namespaces, set.namespace) ||
		selector.namespaceLabels != nil && selector.namespaceLabels.Matches(labels.Set(c.namespaces[set.namespace]))
	return inNamespace && selector.labels.Matches(set.labels)
}

// selectorIndex spares trying every selector on every pod.
type selectorIndex[T any] struct {
	items map[indexKey][]T
}

// indexKey has no namespace for a selector that spans several, and no label for one without an anchor.
type indexKey struct {
	namespace string
	label
}

func (x *selectorIndex[T]) add(selector *podSelector, item T) {
	if x.items == nil {
		x.items = map[indexKey][]T{}
	}
	key := indexKey{label: selector.anchor}
	if len(selector.namespaces) == 1 && selector.namespaceLabels == nil {
		key.namespace = selector.namespaces[0]
	}
	x.items[key] = append(x.items[key], item)
}

// candidates are the items whose selectors may pick a pod, in no order.
func (x *selectorIndex[T]) candidates(set *labelSet) []T {
	if len(x.items) == 0 {
		return nil
	}
	var found []T
	for _, namespace := range slices.Compact([]string{set.namespace, ""}) {
		found = append(found, x.items[indexKey{namespace: namespace}]...)
		for key, value := range set.labels {
			found = append(found, x.items[indexKey{namespace, label{key, value}}]...)
		}
	}
	return found
}
