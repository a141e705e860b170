package kubelet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// place is where a value stands in a file.
type place struct {
	// kind and name are those of the nearest enclosing object.
	kind, name string
	// keys lead from the top of that object, or of embedded text, without list indexes: ".spec.pools".
	keys string
	// path is for people: "spec.pools[2]".
	path string
}

func (p place) member(key string) place {
	p.keys += "." + key
	p.path = strings.TrimPrefix(p.path+"."+plain(key), ".")
	return p
}

func (p place) item(index int) place {
	p.path += fmt.Sprintf("[%d]", index)
	return p
}

func (p place) describe(line int) string {
	switch {
	case p.path == "":
		return fmt.Sprintf("line %d", line)
	case p.name == "":
		return fmt.Sprintf("%s (line %d)", p.path, line)
	}
	return fmt.Sprintf("%s of %s (line %d)", p.path, plain(p.name), line)
}

// candidate is a kubelet configuration that has been found but not yet decoded.
type candidate struct {
	body    value
	place   place
	wrapper wrapper
}

// finder collects the kubelet configurations of a file, in order.
type finder struct {
	wrappers []wrapper
	fields   fieldSet

	found []candidate
	// emptyWrapper describes a wrapper that holds nothing, if there is one.
	emptyWrapper string
	// embeddedBytes counts the text read from strings, which aliases can multiply.
	embeddedBytes int
}

func findConfigurations(text string, platforms []*Platform) ([]candidate, error) {
	documents, err := readFile(text)
	if err != nil {
		return nil, err
	}
	f := finder{wrappers: wrappersOf(platforms), fields: fieldSetOf(platforms...)}
	for _, document := range documents {
		err = f.visitDocument(document, place{}, true)
		if err != nil {
			return nil, err
		}
	}
	if len(f.found) == 0 {
		return nil, f.whyNothing(documents)
	}
	return f.found, nil
}

func (f *finder) whyNothing(documents []value) error {
	switch {
	case len(documents) == 0:
		return errors.New("the file is empty; give a KubeletConfiguration, or {} for the defaults")
	case f.emptyWrapper != "":
		return fmt.Errorf("%s is empty, so nothing can be judged; indent the kubelet's fields under it", f.emptyWrapper)
	case len(documents) > 1:
		return fmt.Errorf("none of the %d documents holds a KubeletConfiguration; give one that does", len(documents))
	case documents[0].shape != mapShape:
		return fmt.Errorf("line %d: this is %s; give a KubeletConfiguration, a map of fields such as maxPods",
			documents[0].line, documents[0].shape)
	}
	kind, _ := documents[0].member("kind")
	return fmt.Errorf("line %d: the kind is %s, and it holds no KubeletConfiguration; give a file that does",
		kind.line, plain(kind.text))
}

// visitDocument also takes a document without a kind for a configuration:
// always where one is expected, and otherwise if a field gives it away.
func (f *finder) visitDocument(document value, at place, expected bool) error {
	at.keys = ""
	if document.shape != mapShape || document.textOf("kind") != "" {
		return f.visit(document, at)
	}
	if expected || f.hasDistinctiveField(document) {
		return f.visitConfiguration(document, at)
	}
	return f.visit(document, at)
}

func (f *finder) visit(v value, at place) error {
	switch v.shape {
	case stringShape:
		return f.visitString(v, at)
	case listShape:
		for i, item := range v.children {
			err := f.visit(item, at.item(i))
			if err != nil {
				return err
			}
		}
	case mapShape:
		kind := v.textOf("kind")
		if kind != "" {
			metadata, _ := v.member("metadata")
			at.kind = kind
			at.keys = ""
			if metadata.textOf("name") != "" {
				at.name = metadata.textOf("name")
			}
		}
		if f.declaresConfiguration(v) {
			return f.visitConfiguration(v, at)
		}
		return f.visitMembers(v, at)
	}
	return nil
}

// declaresConfiguration forgives a misspelt kind here, so that it is refused rather than passed over.
func (f *finder) declaresConfiguration(v value) bool {
	return strings.EqualFold(v.textOf("kind"), configKind) ||
		(v.textOf("apiVersion") == configAPIVersion && f.hasDistinctiveField(v))
}

// visitConfiguration takes a map for a configuration unless it only wraps others.
func (f *finder) visitConfiguration(v value, at place) error {
	before := len(f.found)
	emptyBefore := f.emptyWrapper
	var others []value
	for _, member := range v.children {
		countBefore := len(f.found)
		if !f.fields.isTopLevelField(member.key) {
			err := f.visitMember(member, at)
			if err != nil {
				return err
			}
		}
		if len(f.found) == countBefore {
			others = append(others, member)
		}
	}
	v.children = others
	wraps := len(f.found) > before || f.emptyWrapper != emptyBefore
	if !wraps || f.hasDistinctiveField(v) {
		f.found = slices.Insert(f.found, before, candidate{body: v, place: at})
	}
	return nil
}

func (f *finder) visitMembers(v value, at place) error {
	for _, member := range v.children {
		err := f.visitMember(member, at)
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) visitMember(member value, parent place) error {
	// Annotations hold a stale copy of the object, and managedFields its outline.
	if member.key == "metadata" {
		return nil
	}
	at := parent.member(member.key)
	w, isWrapper := f.wrapperOf(member, at)
	switch {
	case !isWrapper || member.shape == stringShape:
		return f.visit(member, at)
	case member.shape != mapShape && member.shape != nullShape:
		return fmt.Errorf("%s is %s; give it a map of fields such as maxPods", at.describe(member.line), member.shape)
	case len(member.children) == 0:
		f.emptyWrapper = at.describe(member.line)
	default:
		f.found = append(f.found, candidate{member, at, w})
	}
	return nil
}

// commonFields are kubelet fields whose names many other programs use too.
var commonFields = []string{
	"address", "authentication", "authorization", "clusterDomain", "contentType", "healthzBindAddress",
	"healthzPort", "logging", "podCIDR", "port", "providerID", "tracing",
}

func (f *finder) isDistinctiveField(name string) bool {
	return f.fields.isTopLevelField(name) && !slices.Contains(commonFields, name)
}

func (f *finder) hasDistinctiveField(v value) bool {
	return slices.ContainsFunc(v.children, func(member value) bool { return f.isDistinctiveField(member.key) })
}
