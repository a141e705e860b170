package kubelet

import (
	"slices"
	"strings"

	"pooldeck/model/diagnostic"
)

// flattener decodes one configuration into Settings, with the kubelet's strictness about types.
type flattener struct {
	fields   fieldSet
	settings Settings
	// faults are values of the wrong type and fields that are probably misspelt.
	faults []diagnostic.Finding
	// strangers are unknown fields that resemble no known one.
	strangers []diagnostic.Finding
	// typeOnly lists the fields of the right type whose values no rule judges.
	typeOnly []string
	// recognised counts the top-level fields that are the kubelet's.
	recognised int
}

// headerValues are what the two fields that identify a configuration must hold.
var headerValues = map[string]string{"kind": configKind, "apiVersion": configAPIVersion}

func (f *flattener) topLevel(member value) {
	wanted, isHeader := headerValues[member.key]
	if isHeader {
		if member.shape != nullShape && member.text != wanted {
			f.faults = append(f.faults, newFinding(diagnostic.Refused, ruleInvalidValue, member.key, noFix,
				"of %s (line %d) stops the kubelet; use %s", plain(member.text), member.line, wanted))
		}
		return
	}
	if f.fields.isTopLevelField(member.key) {
		f.recognised++
	}
	f.member("", member)
}

// lookUp finds the field that a member of a record stands for, or reports that there is none.
func (f *flattener) lookUp(prefix string, member value) (field, bool) {
	spec, known := f.fields.namedField(prefix + member.key)
	if known && !strings.Contains(member.key, ".") {
		return spec, true
	}
	f.unknown(prefix, member)
	return field{}, false
}

func (f *flattener) member(prefix string, member value) {
	spec, known := f.lookUp(prefix, member)
	if known {
		f.field(prefix+member.key, member, spec)
	}
}

func (f *flattener) field(key string, v value, spec field) {
	nullIsFatal := spec.kind == durationKind && !spec.nullable
	if v.shape == nullShape && !nullIsFatal {
		return
	}
	if !f.hasType(key, v, spec.kind) {
		return
	}
	switch {
	case spec.kind == recordKind && len(v.children) > 0:
		for _, member := range v.children {
			f.member(key+".", member)
		}
	case v.shape == mapShape && len(v.children) > 0:
		f.entries(key, v)
	case v.shape == mapShape:
		f.keep(key, emptyMap, spec)
	case spec.kind == numaListKind:
		f.numaList(key, v)
	case v.shape == listShape:
		f.list(key, v, spec)
	default:
		f.keep(key, v.text, spec)
	}
}

func (f *flattener) keep(key, text string, spec field) {
	if spec.typeOnly {
		f.typeOnly = append(f.typeOnly, key)
	} else {
		f.settings[key] = text
	}
}

// hasType refuses a value that the kubelet cannot decode. What a map or a list holds is not looked at.
func (f *flattener) hasType(key string, v value, want kind) bool {
	ok := slices.Contains(kinds[want].shapes, v.shape)
	switch {
	case !ok || v.shape == mapShape || v.shape == listShape:
	case want == durationOrNanosKind && v.shape == stringShape:
		ok = durationKind.accepts(v.text)
	default:
		ok = want.accepts(v.text)
	}
	if !ok {
		f.wrongType(key, v, want)
	}
	return ok
}

func (f *flattener) entries(name string, parent value) {
	for _, entry := range parent.children {
		key := name + "." + entry.key
		spec, _ := f.fields.fieldOf(key)
		// Inside a map, null does not unset: the key stays, with its type's zero.
		switch {
		case entry.shape != nullShape:
			f.field(key, entry, spec)
		case spec.kind == boolKind:
			f.keep(key, "false", spec)
		default:
			f.keep(key, "", spec)
		}
	}
}

func (f *flattener) list(key string, list value, spec field) {
	itemKind := listItemKinds[spec.kind]
	items := make([]string, len(list.children))
	for i, item := range list.children {
		if item.shape != nullShape && !slices.Contains(kinds[itemKind].shapes, item.shape) {
			f.wrongType(key, item, spec.kind)
			return
		}
		var ok bool
		if itemKind == recordKind {
			items[i], ok = f.listRecord(key+"[].", item)
		} else {
			items[i] = scalarJSON(item)
			ok = item.shape == nullShape || f.hasType(key, item, itemKind)
		}
		if !ok {
			return
		}
	}
	f.keep(key, "["+strings.Join(items, ",")+"]", spec)
}

// listRecord gives the known members of a list's entry as JSON.
func (f *flattener) listRecord(prefix string, record value) (string, bool) {
	var members []string
	for _, member := range record.children {
		spec, known := f.lookUp(prefix, member)
		if !known || member.shape == nullShape {
			continue
		}
		if !f.hasType(prefix+member.key, member, spec.kind) {
			return "", false
		}
		members = append(members, jsonString(member.key)+":"+scalarJSON(member))
	}
	return "{" + strings.Join(members, ",") + "}", true
}

func scalarJSON(v value) string {
	if v.shape == numberShape {
		return v.text
	}
	return jsonString(v.text)
}

func (f *flattener) numaList(key string, list value) {
	entries := make([]string, len(list.children))
	for i, entry := range list.children {
		entries[i] = f.numaEntry(key, entry)
		if entries[i] == "" {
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
			f.faults = append(f.faults, unknownField(key+"."+member.key, member,
				"is no kubelet field and is ignored; an entry has numaNode and limits"))
		case member.shape == nullShape:
		case member.key == "numaNode" && member.shape == numberShape && int32Kind.accepts(member.text):
			node = member.text
		case member.key == "limits" && member.shape == mapShape:
			for _, limit := range member.children {
				if !quantityKind.accepts(limit.text) {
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
	found := string(v.shape)
	advice := "use " + want.String()
	if v.shape != mapShape && v.shape != listShape && v.shape != nullShape {
		found += ", " + plain(v.text)
		if want == stringKind {
			advice = "put it in quotes"
		} else if v.shape == stringShape && isBareScalar(want) && want.accepts(v.text) {
			advice = "remove the quotes"
		}
	}
	f.faults = append(f.faults, newFinding(diagnostic.Refused, ruleInvalidValue, key, noFix,
		"(line %d) has %s, which the kubelet cannot read there; %s", v.line, found, advice))
}

func isBareScalar(k kind) bool {
	return kinds[k].shapes[0] == numberShape || k == boolKind
}

func (f *flattener) unknown(prefix string, member value) {
	const notKnown = "is no field that these rules know and was not checked"
	key := prefix + member.key
	meant := nearest(member.key, fieldsUnder(prefix))
	var note string
	switch {
	case strings.Contains(member.key, "."):
		note = "is no kubelet field and is ignored; nest the part after the first dot"
	case meant == "":
		f.strangers = append(f.strangers, unknownField(key, member, notKnown))
		return
	case strings.EqualFold(meant, member.key):
		note = "is ignored by the kubelet, whose keys are case-sensitive; use " + meant
	default:
		note = notKnown + "; did you mean " + meant + "?"
	}
	f.faults = append(f.faults, unknownField(key, member, note))
}

func unknownField(key string, v value, note string) diagnostic.Finding {
	return newFinding(diagnostic.Unchecked, ruleUnknownField, key, noFix, "(line %d) %s", v.line, note)
}
