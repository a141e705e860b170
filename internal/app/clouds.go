package app

import (
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/ack"
	"pooldeck/providers/gke"
	"pooldeck/providers/gkeaws"
	"pooldeck/providers/gkevmware"
)

// BuiltIn is the only list of the clouds that pooldeck knows.
var BuiltIn = Clouds{ack.Cloud, gke.Cloud, gkeaws.Cloud, gkevmware.Cloud}

// Clouds is a list of clouds, in the order that they are shown.
type Clouds []providers.Cloud

// Schemas lists each cloud's.
func (clouds Clouds) Schemas() []*model.Schema {
	var schemas []*model.Schema
	for _, cloud := range clouds {
		schemas = append(schemas, cloud.Schema)
	}
	return schemas
}

// Names are the clouds as addresses name them.
func (clouds Clouds) Names() []string {
	var names []string
	for _, cloud := range clouds {
		names = append(names, cloud.Schema.Provider)
	}
	return names
}

// Vendors lists each vendor once.
func (clouds Clouds) Vendors() []*providers.Vendor {
	var vendors []*providers.Vendor
	for _, cloud := range clouds {
		if !slices.Contains(vendors, cloud.Vendor) {
			vendors = append(vendors, cloud.Vendor)
		}
	}
	return vendors
}

// Find returns the cloud with a name.
func (clouds Clouds) Find(name string) (providers.Cloud, error) {
	names := clouds.Names()
	i := slices.Index(names, name)
	if i < 0 {
		advice := words.Suggest(name, names, "use "+words.Either(names))
		return providers.Cloud{}, fmt.Errorf("there is no provider %q%s", name, advice)
	}
	return clouds[i], nil
}

// withSandbox keeps the clouds that can be pointed at a sandbox. Any other would read a real account.
func (clouds Clouds) withSandbox() Clouds {
	return slices.DeleteFunc(slices.Clone(clouds), func(cloud providers.Cloud) bool {
		return cloud.Vendor.SignInToSandbox == nil
	})
}
