package apischema

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	_ "google.golang.org/api/googleapi" // makes the go command fetch the module that holds the documents
)

var (
	container       = discovered("container/v1/container-api.json")
	compute         = discovered("compute/v1/compute-api.json")
	gkeOnPrem       = discovered("gkeonprem/v1/gkeonprem-api.json")
	resourceManager = discovered("cloudresourcemanager/v3/cloudresourcemanager-api.json")
)

// packageDir is where the go command finds go.mod, even after a test has changed directory.
var packageDir, _ = os.Getwd()

// startEnv is taken before tests replace HOME, which would move the module cache.
var startEnv = os.Environ()

var moduleDir = sync.OnceValues(func() (string, error) { return findModule("google.golang.org/api") })

func findModule(path string) (string, error) {
	command := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", path)
	command.Dir, command.Env = packageDir, startEnv
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("find %s: %w", path, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// lazyDocument reads a discovery document on first use.
type lazyDocument func() (*document, error)

func discovered(file string) lazyDocument {
	return sync.OnceValues(func() (*document, error) {
		dir, err := moduleDir()
		if err != nil {
			return nil, err
		}
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		var d document
		return &d, json.Unmarshal(text, &d)
	})
}

type document struct {
	Name, ServicePath string
	Parameters        map[string]*schema
	Schemas           map[string]*schema
	Resources         map[string]resource
}

type resource struct {
	Methods   map[string]*method
	Resources map[string]resource
}

type method struct {
	HTTPMethod, FlatPath string
	Description          string
	Parameters           map[string]*schema
	Request, Response    *schema
}

type schema struct {
	Ref                         string `json:"$ref"`
	Type, Format, Location      string
	Enum                        []string
	ReadOnly                    bool
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
}

func (load lazyDocument) check(e exchange) error {
	d, err := load()
	if err != nil {
		return err
	}
	m := d.find(d.Resources, e)
	if m == nil {
		return fmt.Errorf("%s has no such method", d.Name)
	}
	var problems []error
	for name := range e.query {
		problems = append(problems, d.checkParameter(m, name, e.query.Get(name)))
	}
	switch body := strings.TrimSpace(e.body); {
	case body == "":
	case m.Request == nil:
		problems = append(problems, errors.New("body: the method takes none"))
	case !gjson.Valid(body):
		problems = append(problems, errors.New("body: not JSON"))
	default:
		problems = append(problems, d.checkValue("body", m.Request, gjson.Parse(body)))
	}
	if e.reply != "" {
		problems = append(problems, d.checkValue("reply", m.Response, gjson.Parse(e.reply)))
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("%s: %w", d.Name, err)
	}
	return nil
}

func (d *document) find(resources map[string]resource, e exchange) *method {
	path, ok := strings.CutPrefix(e.path, "/"+d.ServicePath)
	if !ok {
		return nil
	}
	for _, r := range resources {
		for _, m := range r.Methods {
			if m.HTTPMethod == e.method && strings.Count(m.FlatPath, "/") == strings.Count(path, "/") && matchesTemplate(m.FlatPath, path) {
				return m
			}
		}
		if m := d.find(r.Resources, e); m != nil {
			return m
		}
	}
	return nil
}

func (d *document) checkParameter(m *method, name, value string) error {
	parameter := m.Parameters[name]
	if parameter == nil {
		parameter = d.Parameters[name]
	}
	if parameter == nil && name == "returnPartialSuccess" && strings.Contains(m.Description, name) {
		// Compute's aggregated lists recommend this parameter without declaring it.
		parameter = &schema{Type: "boolean", Location: "query"}
	}
	var err error
	switch {
	case parameter == nil || parameter.Location != "query":
		err = errors.New("unknown parameter")
	case name == "fields":
		err = d.checkSelection(m.Response, value)
	case parameter.Format == "google-fieldmask":
		err = d.checkMask(m.Request, value)
	case parameter.Enum != nil && !slices.Contains(parameter.Enum, value):
		err = fmt.Errorf("%q is not one of %v", value, parameter.Enum)
	case parameter.Type == "boolean":
		_, err = strconv.ParseBool(value)
	case parameter.Type == "integer":
		_, err = strconv.Atoi(value)
	}
	if err != nil {
		return fmt.Errorf("query %s: %w", name, err)
	}
	return nil
}
