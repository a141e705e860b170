package config

import (
	"fmt"
	"strings"

	"pooldeck/providers"
)

// Sources say whose pools to read.
type Sources struct {
	Providers           []string
	InstanceCredentials bool
	// Sections holds each vendor's own keys, by the section's name.
	Sections map[string]providers.Section
}

func (s *Sources) read(n *node, names []string, vendors []*providers.Vendor) error {
	readers := map[string]reader{
		"instanceCredentials": boolean(&s.InstanceCredentials),
		"providers": each(func(n *node) error {
			var name string
			err := choice(&name, names)(n)
			s.Providers = append(s.Providers, name)
			return err
		}),
	}
	s.Sections = map[string]providers.Section{}
	for _, vendor := range vendors {
		section := providers.Section{Texts: map[string]string{}, Lists: map[string][]string{}, Switches: map[string]bool{}}
		s.Sections[vendor.Section] = section
		readers[vendor.Section] = sectionReader(section, vendor.Keys)
	}
	return n.fields(readers)
}

func sectionReader(section providers.Section, keys []providers.ConfigKey) reader {
	readers := map[string]reader{}
	for _, key := range keys {
		switch key.Kind {
		case providers.TextKey:
			readers[key.Name] = intoMap(section.Texts, key.Name, scalar)
		case providers.ListKey:
			readers[key.Name] = intoMap(section.Lists, key.Name, list)
		case providers.SwitchKey:
			readers[key.Name] = intoMap(section.Switches, key.Name, boolean)
		}
	}
	return func(n *node) error { return n.fields(readers) }
}

func intoMap[T any](values map[string]T, key string, read func(*T) reader) reader {
	return func(n *node) error {
		var value T
		err := read(&value)(n)
		values[key] = value
		return err
	}
}

// Example is a configuration with every key, all commented out.
func Example(names []string, vendors []*providers.Vendor) string {
	sources := "#  providers: [" + strings.Join(names, ", ") + "]\n"
	for _, vendor := range vendors {
		sources += "#  " + vendor.Section + ":\n"
		for _, key := range vendor.Keys {
			sources += fmt.Sprintf("#    %s: %s\n", key.Name, key.Example)
		}
	}
	return strings.Replace(example, "#sources:\n", "#sources:\n"+sources, 1)
}
