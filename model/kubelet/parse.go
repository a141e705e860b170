package kubelet

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

const (
	configKind       = "KubeletConfiguration"
	configAPIVersion = "kubelet.config.k8s.io/v1beta1"
)

// Parse reads a KubeletConfiguration in YAML or JSON, or a /configz reply, as
// the kubelet would. Values of the wrong type and fields outside the rules
// become findings and are left out of the settings. The error is for text
// that is no configuration at all.
func Parse(text []byte) (Settings, []Finding, error) {
	documents, err := readDocuments(text)
	if err != nil {
		return nil, nil, err
	}
	document, err := chooseDocument(documents)
	if err != nil {
		return nil, nil, err
	}
	f := flattener{settings: Settings{}}
	for _, member := range document.children {
		f.topLevel(member)
	}
	return f.settings, Sort(f.findings), nil
}

func chooseDocument(documents []value) (value, error) {
	if len(documents) == 0 {
		return value{}, errors.New("the file is empty; give a KubeletConfiguration, or {} for the defaults")
	}
	var chosen []value
	var objection error
	for _, document := range documents {
		if inner, ok := document.member("kubeletconfig"); ok {
			document = inner
		}
		if objection = whyNotConfiguration(document); objection == nil {
			chosen = append(chosen, document)
		}
	}
	switch {
	case len(chosen) == 1:
		return chosen[0], nil
	case len(chosen) > 1:
		return value{}, fmt.Errorf("line %d: a second KubeletConfiguration follows the one on line %d; put each in its own file", chosen[1].line, chosen[0].line)
	case len(documents) > 1:
		return value{}, fmt.Errorf("line %d: none of the %d documents is a KubeletConfiguration; give one with that kind", documents[0].line, len(documents))
	}
	return value{}, objection
}

func whyNotConfiguration(document value) error {
	if document.shape != mapShape {
		return fmt.Errorf("line %d: this is %s; give one KubeletConfiguration, a map of fields such as maxPods", document.line, document.shape)
	}
	if kind, _ := document.member("kind"); kind.shape != nullShape {
		if kind.text != configKind {
			return fmt.Errorf("line %d: the kind is %s; give a KubeletConfiguration", kind.line, plain(kind.text))
		}
		return nil
	}
	familiar := func(member value) bool {
		return (member.key == "apiVersion" && member.text == configAPIVersion) ||
			slices.ContainsFunc(fieldNames(), func(name string) bool { return strings.EqualFold(name, member.key) })
	}
	if len(document.children) > 0 && !slices.ContainsFunc(document.children, familiar) {
		return fmt.Errorf("line %d: no field here is the kubelet's; if this is the right file, add kind: KubeletConfiguration", document.line)
	}
	return nil
}

// fieldNames lists every top-level field of the kubelet's, with a rule or without.
var fieldNames = sync.OnceValue(func() []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		return strings.Contains(name, ".") || name == insecurePortKey
	})
	return append(names, strings.Fields(fieldsWithoutRules)...)
})

type flattener struct {
	settings Settings
	findings []Finding
}

func (f *flattener) topLevel(member value) {
	switch {
	case member.key == "kind":
	case member.key == "apiVersion":
		if member.shape != nullShape && member.text != configAPIVersion {
			f.findings = append(f.findings, newFinding(Refused, ruleInvalidValue, member.key, noFix,
				"of %s (line %d) stops the kubelet; use %s", plain(member.text), member.line, configAPIVersion))
		}
	case strings.Contains(member.key, "."):
		f.unknown(member.key, member, "is no kubelet field and is ignored; nest the part after the first dot")
	default:
		f.field(member.key, member)
	}
}

func (f *flattener) field(key string, v value) {
	spec, known := fields[key]
	switch {
	case !known:
		f.unknown(key, v, unknownFieldNote(key))
	case v.shape == nullShape:
	case v.shape != spec.kind.shape():
		f.wrongType(key, v, spec.kind)
	case v.shape == mapShape:
		f.members(key, v, spec.kind)
	case spec.kind == listKind:
		f.list(key, v)
	case spec.kind == numaListKind:
		f.numaList(key, v)
	case !spec.kind.accepts(v.text):
		f.wrongType(key, v, spec.kind)
	default:
		f.settings[key] = v.text
	}
}

func (k kind) shape() shape {
	return [...]shape{
		int32Kind: numberShape, int64Kind: numberShape, boolKind: boolShape,
		stringKind: stringShape, durationKind: stringShape,
		listKind: listShape, numaListKind: listShape,
		stringMapKind: mapShape, boolMapKind: mapShape, recordKind: mapShape,
	}[k]
}

func (f *flattener) members(name string, parent value, k kind) {
	if len(parent.children) == 0 {
		f.settings[name] = emptyMap
	}
	for _, member := range parent.children {
		key := name + "." + member.key
		spec, _ := fieldOf(key)
		// Inside a map, null does not unset: the key stays, with its type's zero.
		switch {
		case k == recordKind:
			f.field(key, member)
		case member.shape == nullShape && k == boolMapKind:
			f.settings[key] = "false"
		case member.shape == nullShape || member.shape == spec.kind.shape():
			f.settings[key] = member.text
		default:
			f.wrongType(key, member, spec.kind)
		}
	}
}

func (f *flattener) list(key string, list value) {
	items := make([]string, len(list.children))
	for i, item := range list.children {
		if item.shape != stringShape && item.shape != nullShape {
			f.wrongType(key, item, listKind)
			return
		}
		items[i] = jsonString(item.text)
	}
	f.settings[key] = "[" + strings.Join(items, ",") + "]"
}

func (f *flattener) numaList(key string, list value) {
	entries := make([]string, len(list.children))
	for i, entry := range list.children {
		if entries[i] = f.numaEntry(key, entry); entries[i] == "" {
			return
		}
	}
	f.settings[key] = "[" + strings.Join(entries, ",") + "]"
}

// numaEntry gives one entry as JSON, or "" after a finding.
func (f *flattener) numaEntry(key string, entry value) string {
	if entry.shape != mapShape {
		f.wrongType(key, entry, numaListKind)
		return ""
	}
	node := "0"
	var limits []string
	for _, member := range entry.children {
		switch {
		case member.key != "numaNode" && member.key != "limits":
			f.unknown(key+"."+member.key, member, "is no kubelet field and is ignored; an entry has numaNode and limits")
		case member.shape == nullShape:
		case member.key == "numaNode" && member.shape == numberShape && int32Kind.accepts(member.text):
			node = member.text
		case member.key == "limits" && member.shape == mapShape:
			for _, limit := range member.children {
				if _, ok := parseQuantity(strings.TrimSpace(limit.text)); !ok {
					f.wrongType(key, limit, numaListKind)
					return ""
				}
				limits = append(limits, jsonString(limit.key)+":"+jsonString(limit.text))
			}
		default:
			f.wrongType(key, member, numaListKind)
			return ""
		}
	}
	return `{"numaNode":` + node + `,"limits":{` + strings.Join(limits, ",") + "}}"
}

func (f *flattener) wrongType(key string, v value, want kind) {
	found, advice := string(v.shape), "use "+want.String()
	if v.shape != mapShape && v.shape != listShape && v.shape != nullShape {
		found += ", " + plain(v.text)
		if want == stringKind {
			advice = "put it in quotes"
		} else if v.shape == stringShape && want.shape() != listShape && want.accepts(v.text) {
			advice = "remove the quotes"
		}
	}
	f.findings = append(f.findings, newFinding(Refused, ruleInvalidValue, key, noFix,
		"(line %d) has %s, which the kubelet cannot read there; %s", v.line, found, advice))
}

func (f *flattener) unknown(key string, v value, note string) {
	f.findings = append(f.findings, newFinding(Unchecked, ruleUnknownField, key, noFix, "(line %d) %s", v.line, note))
}

func unknownFieldNote(key string) string {
	candidates := fieldNames()
	if strings.Contains(key, ".") {
		candidates = []string{"tracing.endpoint", samplingRateKey, restartPeriodKey}
	}
	switch meant := nearest(key, candidates); {
	case meant == key:
		return "is outside these rules and was not checked"
	case strings.EqualFold(meant, key):
		return "is ignored by the kubelet, whose keys are case-sensitive; use " + meant
	case meant != "":
		return "is no field that these rules know and was not checked; did you mean " + meant + "?"
	}
	return "is no field that these rules know and was not checked"
}
