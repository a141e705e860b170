package kubelet

import "k8s.io/apimachinery/pkg/api/validate/content"

// runOnceRemovedIn is the release from which runOnce is fatal.
const runOnceRemovedIn Release = 32

type taint struct {
	Key, Value, Effect string
	TimeAdded          *string
}

// checkRegistration judges how the kubelet joins and follows its cluster.
func (c *checker) checkRegistration() {
	c.checkChoice("configMapAndSecretChangeDetectionStrategy", "Watch", "Cache", "Get")
	if c.setText("runOnce") == "true" && !c.release.Before(runOnceRemovedIn) {
		c.refuse(ruleInvalidValue, "runOnce", Unset, "stops the kubelet from Kubernetes %s; unset it", runOnceRemovedIn)
	}
	const key = "registerWithTaints"
	for _, t := range recordsOf[taint](c, key) {
		fault, advice := t.fault()
		if fault != "" {
			c.refuse(ruleInvalidValue, key, Unset, "has %s, which stops the kubelet; %s", fault, advice)
		}
	}
}

func (t taint) fault() (fault, advice string) {
	const characters = "up to 63 letters, digits, -, _ and ., with a letter or digit at each end"
	switch {
	case len(content.IsLabelKey(t.Key)) > 0:
		return "the key " + quote(t.Key), "after any prefix such as example.com/, use " + characters
	case len(content.IsLabelValue(t.Value)) > 0:
		return "the value " + quote(t.Value), "use " + characters
	case t.TimeAdded != nil:
		return "a timeAdded", "remove it"
	}
	switch t.Effect {
	case "", "NoSchedule", "PreferNoSchedule", "NoExecute":
		return "", ""
	}
	return "the effect " + quote(t.Effect), "use NoSchedule, PreferNoSchedule or NoExecute"
}
