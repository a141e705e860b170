// Package config loads the optional configuration file. Loading is strict, because a misspelt
// protection must never be ignored.
package config

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pooldeck/internal/textfile"
	"pooldeck/keymap"
	"pooldeck/model/audit"
	"pooldeck/model/policy"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/poll"
)

// example lacks the clouds' own keys.
//
//go:embed example.yaml
var example string

// Themes are the values that theme takes.
var Themes = []string{"auto", "dark", "light", "ascii"}

// Config is the file, checked and resolved.
type Config struct {
	Sources    Sources
	Kubernetes Kubernetes
	Poll       poll.Intervals
	Policies   []policy.Policy
	Silences   []audit.Silence
	Views      map[string]query.View
	// DefaultView names the view that the dashboard opens with, or is "".
	DefaultView string
	Mouse       bool
	Theme       string
	Keys        *keymap.Map
}

func xdgFolder(variable string, fallback ...string) string {
	if folder := os.Getenv(variable); folder != "" {
		return filepath.Join(folder, "pooldeck")
	}
	// With no home this is a folder that cannot be written, and the journal says so.
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(home, os.DevNull), filepath.Join(fallback...), "pooldeck")
}

// StateFolder holds the journal and the log.
func StateFolder() string { return xdgFolder("XDG_STATE_HOME", ".local", "state") }

// Path is where the configuration is read from, given the --config flag.
func Path(flag string) string {
	return cmp.Or(flag, os.Getenv("POOLDECK_CONFIG"), filepath.Join(xdgFolder("XDG_CONFIG_HOME", ".config"), fileName))
}

// Load reads the configuration. Only the default file may be missing.
func Load(flag string, catalog *query.Catalog, vendors []*providers.Vendor) (*Config, error) {
	path := Path(flag)
	isDefault := flag == "" && os.Getenv("POOLDECK_CONFIG") == ""
	if misnamed := findMisnamed(path, isDefault); misnamed != "" {
		return nil, fmt.Errorf(
			"found %s, which is not read, so its policies would protect nothing; move what it holds to %s, or remove it",
			misnamed, path)
	}
	_, err := os.Lstat(path)
	if isDefault && (errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(path, os.DevNull)) {
		return Parse("", catalog, vendors)
	}
	text, err := textfile.Read(path, os.Stdin, textfile.Small)
	if err != nil {
		return nil, err
	}
	config, err := Parse(text, catalog, vendors)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// Parse reads a configuration's text.
func Parse(text string, catalog *query.Catalog, vendors []*providers.Vendor) (*Config, error) {
	config := &Config{
		Poll: poll.DefaultIntervals, Views: map[string]query.View{}, Theme: Themes[0], Keys: keymap.Default(),
		Kubernetes: Kubernetes{Enabled: true}, Mouse: true,
	}
	root, err := document(text)
	if err != nil || root == nil {
		return config, err
	}
	var defaultView *node
	err = root.fields(map[string]reader{
		"sources":    func(n *node) error { return config.Sources.read(n, catalog.Providers(), vendors) },
		"kubernetes": func(n *node) error { return config.Kubernetes.read(n, catalog) },
		"poll":       config.readPoll,
		"policies":   each(func(n *node) error { return config.readPolicy(n, catalog) }),
		"audit": func(n *node) error {
			return n.fields(map[string]reader{"silence": each(func(n *node) error { return config.readSilence(n, catalog) })})
		},
		"views": func(n *node) error {
			return n.entries(func(name, view *node) error { return config.readView(name.Value, view, catalog) })
		},
		"theme": choice(&config.Theme, Themes),
		"keys":  config.readKeys,
		"mouse": boolean(&config.Mouse),
		"defaultView": func(n *node) error {
			defaultView = n
			return scalar(&config.DefaultView)(n)
		},
	})
	if err != nil || config.DefaultView == "" {
		return config, err
	}
	return config, config.checkDefaultView(defaultView) // only now, since the views may come after it
}

func (c *Config) checkDefaultView(n *node) error {
	if _, exists := c.Views[c.DefaultView]; exists {
		return nil
	}
	names := slices.Sorted(maps.Keys(c.Views))
	return n.errorf("there is no view %q%s", c.DefaultView, words.Suggest(c.DefaultView, names, "name one under views"))
}

func (c *Config) readPoll(n *node) error {
	const shortest = 100 * time.Millisecond
	interval := func(target *time.Duration) reader {
		return func(n *node) (err error) {
			*target, err = time.ParseDuration(n.Value)
			if err != nil || *target < shortest {
				return n.errorf("%q is not an interval; write it like 2s or 1m, and no shorter than %s", n.Value, shortest)
			}
			return nil
		}
	}
	return n.fields(map[string]reader{
		"changing":   interval(&c.Poll.Changing),
		"operations": interval(&c.Poll.Operations),
		"fleet":      interval(&c.Poll.Fleet),
	})
}

func match(target *query.Query, catalog *query.Catalog) reader {
	return func(n *node) error {
		var text string
		err := scalar(&text)(n)
		if err != nil {
			return err
		}
		*target, err = catalog.Parse(text)
		if err != nil {
			return n.errorf("%v", err)
		}
		return nil
	}
}

func (c *Config) readPolicy(n *node, catalog *query.Catalog) error {
	var rule policy.Policy
	var protects bool
	protection := func(read reader) reader {
		return func(n *node) error {
			protects = true
			return read(n)
		}
	}
	err := n.fields(map[string]reader{
		"match": func(n *node) error {
			err := match(&rule.Match, catalog)(n)
			if err == nil && !rule.Match.OnAddress() {
				return n.errorf(
					"a policy matches only on provider, scope, location, cluster and name, since anything else could be edited away")
			}
			if field := rule.Match.Repeated(); field != "" {
				return n.errorf("no pool has two values of %s; to mean either, write %s=A,B", field, field)
			}
			return err
		},
		"deletion": protection(choice(&rule.Deletion, policy.Deletions)),
		"readOnly": protection(boolean(&rule.ReadOnly)),
	})
	switch {
	case err != nil:
		return err
	case rule.Match.Empty():
		return n.errorf(`a policy needs a match, such as cluster=prod; "*" matches every pool`)
	case !protects:
		return n.errorf("this policy does nothing; add deletion or readOnly under the same dash")
	}
	c.Policies = append(c.Policies, rule)
	return nil
}

func (c *Config) readSilence(n *node, catalog *query.Catalog) error {
	var silence audit.Silence
	err := n.fields(map[string]reader{
		"rule": choice(&silence.Rule, audit.Rules()), "match": match(&silence.Match, catalog),
	})
	if err == nil && silence.Rule == "" {
		return n.errorf("a silence needs a rule; `pooldeck audit` prints their names")
	}
	c.Silences = append(c.Silences, silence)
	return err
}

func (c *Config) readView(name string, n *node, catalog *query.Catalog) error {
	var spec query.ViewSpec
	// Each part is checked as it is read, so that an error points at its own line.
	checked := func(read reader) reader {
		return func(n *node) error {
			err := read(n)
			if err != nil {
				return err
			}
			c.Views[name], err = catalog.View(spec)
			if err != nil {
				return n.errorf("%v", err)
			}
			return nil
		}
	}
	c.Views[name], _ = catalog.View(spec)
	return n.fields(map[string]reader{
		"query":   checked(scalar(&spec.Query)),
		"columns": checked(list(&spec.Columns)),
		"sort":    checked(scalar(&spec.Sort)),
		"group":   checked(scalar(&spec.Group)),
	})
}

func (c *Config) readKeys(n *node) error {
	lines := map[keymap.Action]*node{}
	err := n.entries(func(name, value *node) error {
		if !slices.Contains(keymap.Actions(), name.Value) {
			return name.errorf("there is no action %q%s",
				name.Value, words.Suggest(name.Value, keymap.Actions(), "docs/keys.md lists them"))
		}
		var keys []string
		readKeys := each(func(key *node) error {
			keys = append(keys, key.Value)
			return nil
		})
		if err := readKeys(value); err != nil {
			return err
		}
		lines[keymap.Action(name.Value)] = name
		if err := c.Keys.Rebind(keymap.Action(name.Value), keys); err != nil {
			return name.errorf("%v", err)
		}
		return nil
	})
	if conflict := c.Keys.Check(); err == nil && conflict != nil {
		return cmp.Or(lines[conflict.Second], lines[conflict.First]).errorf("%v", conflict)
	}
	return err
}
