package workload

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
)

// spec is what the scheduler and the kubelet look at in a pod. Replicas share one.
type spec struct {
	specKey
	requests amounts
	// resources names what is requested.
	resources []string
	ports     []hostPort
}

// specKey is the part of a spec that can be compared.
type specKey struct {
	placement *placement
	// topology is nil for a pod with no rule about other pods.
	topology *topology
	standard Resources
	// rare is the text of the extended requests and host ports, which few pods have.
	rare     string
	priority int32
	preempts bool
	// scratch names the kind of volume whose data goes with the pod, if it has one.
	scratch        string
	writesHostPath bool
	// unjudged names something that decides where the pod goes and that is not simulated.
	unjudged string
}

type hostPort struct {
	address  string
	protocol corev1.Protocol
	number   int32
}

func (p hostPort) clashes(other hostPort) bool {
	sameAddress := p.address == other.address || p.address == "" || other.address == ""
	return p.number == other.number && p.protocol == other.protocol && sameAddress
}

func (c *Cluster) specOf(from *corev1.Pod, isDaemon bool) *spec {
	requests := amountsOf(requestsOf(from))
	requests.Pods = 1
	ports := hostPortsOf(&from.Spec)
	policy := from.Spec.PreemptionPolicy
	key := specKey{
		placement: c.placementOf(&from.Spec, isDaemon), topology: c.topologyOf(from), standard: requests.Resources,
		priority: scheduling.PodPriority(from), preempts: policy == nil || *policy != corev1.PreemptNever,
		unjudged: unjudgedIn(&from.Spec),
	}
	if len(ports) > 0 || len(requests.extended) > 0 {
		key.rare = fmt.Sprint(ports, requests.extended)
	}
	for i := range from.Spec.Volumes {
		switch volume := &from.Spec.Volumes[i]; {
		case volume.EmptyDir != nil:
			key.scratch = "emptyDir"
		case volume.Ephemeral != nil:
			key.scratch = "ephemeral volume"
		case volume.HostPath != nil && mayHoldData(volume, from.Spec.Containers):
			key.writesHostPath = true
		}
	}
	if c.specs[key] == nil {
		c.specs[key] = &spec{specKey: key, requests: requests, resources: requests.names(), ports: ports}
	}
	return c.specs[key]
}

func hostPortsOf(from *corev1.PodSpec) []hostPort {
	var ports []hostPort
	add := func(container *corev1.Container) {
		for _, port := range container.Ports {
			held := hostPort{port.HostIP, port.Protocol, port.HostPort}
			if from.HostNetwork {
				held.number = port.ContainerPort
			}
			if held.address == "0.0.0.0" {
				held.address = ""
			}
			if held.protocol == "" {
				held.protocol = corev1.ProtocolTCP
			}
			if held.number > 0 {
				ports = append(ports, held)
			}
		}
	}
	for i := range from.Containers {
		add(&from.Containers[i])
	}
	for i := range from.InitContainers {
		// Only a sidecar keeps running, and so keeps its ports.
		if policy := from.InitContainers[i].RestartPolicy; policy != nil && *policy == corev1.ContainerRestartPolicyAlways {
			add(&from.InitContainers[i])
		}
	}
	return ports
}

// mayHoldData tells a directory that the pod can write to from a socket, a device or a read-only mount.
func mayHoldData(volume *corev1.Volume, containers []corev1.Container) bool {
	directories := []corev1.HostPathType{corev1.HostPathUnset, corev1.HostPathDirectory, corev1.HostPathDirectoryOrCreate}
	if kind := volume.HostPath.Type; kind != nil && !slices.Contains(directories, *kind) {
		return false
	}
	for i := range containers {
		for _, mount := range containers[i].VolumeMounts {
			if mount.Name == volume.Name && !mount.ReadOnly {
				return true
			}
		}
	}
	return false
}

func unjudgedIn(from *corev1.PodSpec) string {
	switch {
	case from.SchedulerName != "" && from.SchedulerName != corev1.DefaultSchedulerName:
		return "the scheduler " + from.SchedulerName
	case len(from.ResourceClaims) > 0:
		return "resource claims"
	case len(from.SchedulingGates) > 0:
		return "scheduling gates"
	}
	return ""
}
