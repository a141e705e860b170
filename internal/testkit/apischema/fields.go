package apischema

import "fmt"

// GKEFields lists the dotted paths of a message of the GKE API. A list or a map counts as one field.
func GKEFields(message string) ([]string, error) {
	d, err := container()
	if err != nil {
		return nil, err
	}
	if d.Schemas[message] == nil {
		return nil, fmt.Errorf("the API has no message %s", message)
	}
	var paths []string
	var walk func(prefix string, s *schema)
	walk = func(prefix string, s *schema) {
		for name, field := range s.Properties {
			if inner := d.resolve(field); len(inner.Properties) > 0 {
				walk(prefix+name+".", inner)
			} else {
				paths = append(paths, prefix+name)
			}
		}
	}
	walk("", d.Schemas[message])
	return paths, nil
}
