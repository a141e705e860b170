package cli_test

import (
	"context"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/app"
	"pooldeck/internal/cli"
	"pooldeck/internal/sandbox"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

// This file holds all that there is of Nimbus, a made-up cloud with one pool in each tenant.

var nimbusSchema = &model.Schema{
	Provider:    "nimbus",
	Title:       "Nimbus",
	VersionSkew: 3,
	Table: settings.NewTable(settings.Table{Settings: settings.Rows(settings.GroupSize, "resize", settings.Resized,
		settings.Setting{Key: settings.KeySize, Path: "count", Kind: settings.Int, Unit: settings.UnitNodes},
	)}),
}

// nimbus is the provider, the account and the API's own state in one.
type nimbus struct {
	tenants []string

	mu      sync.Mutex
	pool    string
	signIns int
}

func (n *nimbus) cloud() providers.Cloud {
	return providers.Cloud{
		Schema:   nimbusSchema,
		Provider: func(providers.Account) providers.Provider { return n },
		Vendor: &providers.Vendor{
			Section:       "nimbus",
			Keys:          []providers.ConfigKey{{Name: "tenants", Kind: providers.ListKey, Example: "[blue]"}},
			ScopeFlag:     providers.Flag{Name: "tenant", Usage: "read Nimbus tenant `T`"},
			IsRegion:      func(name string) bool { return name == "sky" },
			SignInCommand: "nimbus login",
			SignIn: func(access providers.Access) providers.Account {
				n.tenants = access.ScopesOr("tenants")
				n.signIns++
				return n
			},
		},
	}
}

func (*nimbus) Schema() *model.Schema                      { return nimbusSchema }
func (n *nimbus) Scopes(context.Context) ([]string, error) { return n.tenants, nil }
func (*nimbus) LookedFor() []string                        { return []string{"sources.nimbus.tenants"} }
func (*nimbus) Close()                                     {}
func (*nimbus) Open(gjson.Result) ([]*model.Pool, error)   { return nil, nil }

func (*nimbus) Template(pool *model.Pool, _ *model.Cluster) string { return pool.Raw.JSON() }
func (*nimbus) PlanCreate(draft *plan.Draft)                       { draft.Refuse("", "Nimbus has one pool") }
func (*nimbus) PlanDelete(draft *plan.Draft)                       { draft.Refuse("", "Nimbus has one pool") }
func (*nimbus) PlanSteer(*plan.Draft, model.Operation)             {}

func (*nimbus) PlanEdit(draft *plan.Draft) {
	step, changes := draft.Step("resize")
	if !changes {
		return
	}
	step.Effect, step.Impact = draft.Resize()
	step.Request = plan.Request{Method: http.MethodPut, Path: "/pool", Body: draft.Patched()}
	draft.Steps = append(draft.Steps, step)
}

func (n *nimbus) Source(_ context.Context, tenant string) (providers.Source, error) {
	return nimbusTenant{n, tenant}, nil
}

type nimbusTenant struct {
	api  *nimbus
	name string
}

var nimbusCluster = &model.Cluster{Location: "sky", ID: "cumulus", Name: "cumulus"}

func (t nimbusTenant) Read(context.Context, *model.Pool) (*model.Pool, error) {
	t.api.mu.Lock()
	defer t.api.mu.Unlock()
	return &model.Pool{
		Address:  model.Address{Provider: "nimbus", Scope: t.name, Location: "sky", Cluster: "cumulus", Name: "drops"},
		Key:      model.Key("nimbus:" + t.name),
		Place:    model.Place{Location: "sky", Cluster: "cumulus", Pool: "drops"},
		Parent:   nimbusCluster,
		Schema:   nimbusSchema,
		State:    model.Running,
		Raw:      nimbusSchema.Pack(t.api.pool),
		Settings: nimbusSchema.Read(t.api.pool),
	}, nil
}

func (t nimbusTenant) List(ctx context.Context) (providers.Listing, error) {
	pool, err := t.Read(ctx, nil)
	return providers.Listing{Clusters: []*model.Cluster{nimbusCluster}, Pools: []*model.Pool{pool}}, err
}

func (t nimbusTenant) Lookup(ctx context.Context, _, _ string) (providers.Listing, error) {
	return t.List(ctx)
}

// Send takes effect at once, so it starts no operation.
func (t nimbusTenant) Send(_ context.Context, _ *model.Pool, request plan.Request) (model.Operation, error) {
	t.api.mu.Lock()
	defer t.api.mu.Unlock()
	t.api.pool = request.Body
	return model.Operation{}, nil
}

func (t nimbusTenant) SignIn() model.SignIn { return model.SignIn{Identity: t.name} }

func (nimbusTenant) Versions(context.Context, *model.Pool) ([]string, error) { return nil, nil }

func (nimbusTenant) Operations(context.Context, []*model.Cluster) ([]model.Operation, error) {
	return nil, nil
}

func (nimbusTenant) Follow(_ context.Context, operation model.Operation) (model.Operation, error) {
	return operation, nil
}

func (n *nimbus) run(t *testing.T, args ...string) result {
	var out, errOut strings.Builder
	clouds := append(slices.Clone(app.BuiltIn), n.cloud())
	status := cli.Run(t.Context(), clouds, args, cli.Streams{In: strings.NewReader(""), Out: &out, Err: &errOut})
	return result{t, args, status, out.String(), errOut.String()}
}

func TestACloudThatDescribesItselfNeedsNoOtherChange(t *testing.T) {
	isolate(t)
	n := &nimbus{pool: `{"count":3,"colour":"grey"}`}
	n.run(t, "--help").exits(0, "and Nimbus", "gke-vmware, nimbus", "--tenant T")
	n.run(t, "config").exits(0, "#  nimbus:\n#    tenants: [blue]")
	n.run(t, "list").exits(2, "sources.nimbus.tenants", "`nimbus login`")

	t.Setenv("POOLDECK_CONFIG", writeFile(t, "sources: {nimbus: {tenant: blue}}"))
	n.run(t, "list").exits(2, "did you mean tenants?")
	t.Setenv("POOLDECK_CONFIG", writeFile(t, "sources: {nimbus: {tenants: blue}}"))
	n.run(t, "list", "provider=nimbus size=3", "-o", "csv").exits(0, "nimbus/blue/sky/cumulus/drops")
	n.run(t, "list", "--tenant", "red", "--region", "sky", "-o", "csv").exits(0, "nimbus/red/").omits("nimbus/blue/")

	n.run(t, "set", "drops", "size=+2", "--yes", "--wait").exits(0, "Adds 2 nodes", ": done")
	equalJSON(t, "the pool", n.pool, `{"count":5,"colour":"grey"}`)
	entry := n.run(t, "history", "-o", "json").exits(0).json().Get("0.id").Str
	n.run(t, "undo", entry, "--yes", "--wait").exits(0, "5 → 3", ": done")
}

func TestACloudWithNoSandboxIsNeverReadInOne(t *testing.T) {
	isolate(t)
	n := &nimbus{pool: `{"count":3}`}
	n.run(t, "--demo", "list", "--tenant", "blue").exits(0, "prod-eu").omits("cumulus")
	n.run(t, "--demo", "list", "--provider", "nimbus").exits(2, "nimbus has no sandbox")
	n.run(t, "--demo", "get", "nimbus/blue/sky/cumulus/drops").exits(2, "no provider")
	n.run(t, "--demo", "create", "nimbus/blue/sky/cumulus/more", "-f", writeFile(t, "settings: {size: 1}"), "--yes").exits(2)

	newCloud(t)
	equal(t, "marked as a sandbox", os.Getenv(sandbox.Marker), "1")
	n.run(t, "list", "--tenant", "blue").exits(0, "prod-eu").omits("cumulus")
	equal(t, "sign-ins", n.signIns, 0)
}
