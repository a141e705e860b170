package controlplane

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NeverReadyLabel marks a pod that RunKubelet starts and never reports as ready, like one that keeps crashing.
const NeverReadyLabel = "test.pooldeck/never-ready"

// RunKubelet stands in for every node's kubelet until the test ends. It reports each scheduled pod
// as running and ready, and ends each terminating one.
func (c *ControlPlane) RunKubelet() {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	c.tb.Cleanup(func() {
		cancel()
		<-ended
	})
	go func() {
		defer close(ended)
		for {
			// A new watch starts with every pod, so whatever failed in the last one is done again.
			_ = c.tendPods(ctx)
			select {
			case <-ctx.Done():
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
}

// BreakNodes has pods that start on the nodes whose names hold a text never become ready. "" mends all nodes.
func (c *ControlPlane) BreakNodes(text string) { c.brokenNodes.Store(&text) }

func (c *ControlPlane) isBroken(node string) bool {
	text := c.brokenNodes.Load()
	return text != nil && *text != "" && strings.Contains(node, *text)
}

func (c *ControlPlane) tendPods(ctx context.Context) error {
	return c.WatchPods(ctx, func(pod *corev1.Pod, isDeleted bool) error {
		if isDeleted {
			return nil
		}
		err := c.tend(pod)
		// The pod may have gone, or given way to a namesake, since the event.
		if CodeOf(err) == http.StatusNotFound || CodeOf(err) == http.StatusConflict {
			return nil
		}
		return err
	})
}

// WatchPods hands over every pod that has a node, and then each change to one, until there is an error.
func (c *ControlPlane) WatchPods(ctx context.Context, see func(pod *corev1.Pod, isDeleted bool) error) error {
	// Version 0 starts from the server's cache. Without it the watch fails until the cache has caught up with etcd.
	const path = "/api/v1/pods?watch=true&resourceVersion=0&fieldSelector=spec.nodeName!%3D"
	stream, err := c.open(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	events := json.NewDecoder(stream)
	for {
		var event struct {
			Type   string
			Object corev1.Pod
		}
		err := events.Decode(&event)
		if err == nil {
			err = see(&event.Object, event.Type == "DELETED")
		}
		if err != nil {
			return err
		}
	}
}

func (c *ControlPlane) tend(pod *corev1.Pod) error {
	path := PodPath(pod)
	switch {
	case pod.DeletionTimestamp != nil:
		options := metav1.NewDeleteOptions(0)
		options.Preconditions = metav1.NewUIDPreconditions(string(pod.UID))
		return c.Do(http.MethodDelete, path, options, nil)
	case pod.Status.Phase != corev1.PodPending:
		return nil
	}
	ready := corev1.ConditionTrue
	if _, has := pod.Labels[NeverReadyLabel]; has || c.isBroken(pod.Spec.NodeName) {
		ready = corev1.ConditionFalse
	}
	const patch = `{"metadata":{"resourceVersion":%q},"status":{"phase":"Running",` +
		`"conditions":[{"type":"PodScheduled","status":"True"},{"type":"Ready","status":%q}]}}`
	return c.Do(http.MethodPatch, path+"/status", fmt.Sprintf(patch, pod.ResourceVersion, ready), nil)
}

// PodPath is where the API keeps a pod.
func PodPath(pod *corev1.Pod) string {
	return "/api/v1/namespaces/" + pod.Namespace + "/pods/" + pod.Name
}

// Evict asks for a pod's eviction. CodeOf the error is 429 when a budget refuses it.
func (c *ControlPlane) Evict(pod *corev1.Pod) error {
	body := fmt.Sprintf(`{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":%q}}`, pod.Name)
	return c.Do(http.MethodPost, PodPath(pod)+"/eviction", body, nil)
}
