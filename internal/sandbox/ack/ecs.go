package ack

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

const maxInstanceTypes = 10

// zoneLetters end the names of every region's zones.
var zoneLetters = []string{"h", "i", "j"}

type family struct {
	gibPerCore   int
	architecture string
	disks        []string
	// zones holds the letters of the zones that sell it.
	zones string
}

var (
	anyDisk  = []string{"cloud_auto", "cloud_efficiency", "cloud_essd", "cloud_ssd"}
	essdOnly = []string{"cloud_auto", "cloud_essd"}

	families = map[string]family{
		"c6":  {2, "X86", anyDisk, "hij"},
		"g6":  {4, "X86", anyDisk, "hij"},
		"r6":  {8, "X86", anyDisk, "hij"},
		"c7":  {2, "X86", essdOnly, "hij"},
		"g7":  {4, "X86", essdOnly, "hij"},
		"r7":  {8, "X86", essdOnly, "hij"},
		"c8i": {2, "X86", essdOnly, "hij"},
		"g8i": {4, "X86", essdOnly, "hij"},
		"r8i": {8, "X86", essdOnly, "hij"},
		"g8y": {4, "ARM", essdOnly, "hij"},
		"c8y": {2, "ARM", essdOnly, "hj"},
		"r8y": {8, "ARM", essdOnly, "j"},
	}
)

var instanceSizes = map[string]struct{ cores, interfaces, addresses int }{
	"large": {2, 3, 6}, "xlarge": {4, 4, 15}, "2xlarge": {8, 4, 15}, "3xlarge": {12, 8, 15},
	"4xlarge": {16, 8, 30}, "6xlarge": {24, 8, 30}, "8xlarge": {32, 8, 30}, "16xlarge": {64, 8, 30},
}

func everyInstanceType() []string {
	var ids []string
	for _, name := range slices.Sorted(maps.Keys(families)) {
		for _, size := range slices.Sorted(maps.Keys(instanceSizes)) {
			ids = append(ids, "ecs."+name+"."+size)
		}
	}
	return ids
}

func splitInstanceType(id string) (familyName, sizeName string) {
	familyName, sizeName, _ = strings.Cut(strings.TrimPrefix(id, "ecs."), ".")
	return familyName, sizeName
}

// instanceTypeJSON returns nothing for a type that does not exist.
func instanceTypeJSON(id string) string {
	familyName, sizeName := splitInstanceType(id)
	kind, size := families[familyName], instanceSizes[sizeName]
	if !strings.HasPrefix(id, "ecs.") || kind.gibPerCore == 0 || size.cores == 0 {
		return ""
	}
	return doc.Object(
		"InstanceTypeId", doc.String(id), "InstanceTypeFamily", doc.String("ecs."+familyName),
		"CpuArchitecture", doc.String(kind.architecture), "CpuCoreCount", doc.Int(size.cores),
		"MemorySize", doc.Int(size.cores*kind.gibPerCore)+".0", "GPUAmount", "0",
		"EniQuantity", doc.Int(size.interfaces), "EniPrivateIpAddressQuantity", doc.Int(size.addresses))
}

func describeInstanceTypes(call *rest.Call, parameters url.Values) (string, error) {
	if parameters.Has("InstanceTypes." + strconv.Itoa(maxInstanceTypes+1)) {
		return "", GatewayError(call, http.StatusBadRequest, "InvalidParameter",
			"At most 10 instance types can be described in one call.")
	}
	var ids []string
	for n := 1; parameters.Has("InstanceTypes." + strconv.Itoa(n)); n++ {
		ids = append(ids, parameters.Get("InstanceTypes."+strconv.Itoa(n)))
	}
	if ids == nil {
		ids = everyInstanceType()
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return instanceTypeJSON(id) == "" })
	types := doc.Object("InstanceType", doc.ListOf(ids, instanceTypeJSON))
	return doc.Object("RequestId", requestID(call), "NextToken", `""`, "InstanceTypes", types), nil
}

func describeAvailableResource(call *rest.Call, parameters url.Values) (string, error) {
	region, kind, id := parameters.Get("RegionId"), parameters.Get("DestinationResource"), parameters.Get("InstanceType")
	if region == "" || kind != "InstanceType" && (kind != "SystemDisk" || id == "") {
		return "", GatewayError(call, http.StatusBadRequest, "MissingParameter",
			"RegionId and DestinationResource are mandatory, and InstanceType is for SystemDisk.")
	}
	var zones []string
	for _, letter := range zoneLetters {
		values := soldIn(letter, kind, id)
		if len(values) == 0 {
			continue
		}
		supported := doc.ListOf(values, func(value string) string {
			return doc.Object("Value", doc.String(value), "Status", `"Available"`, "StatusCategory", `"WithStock"`)
		})
		resource := doc.Object("Type", doc.String(kind), "SupportedResources", doc.Object("SupportedResource", supported))
		zones = append(zones, doc.Object("RegionId", doc.String(region), "ZoneId", doc.String(region+"-"+letter),
			"Status", `"Available"`, "AvailableResources", doc.Object("AvailableResource", doc.List(resource))))
	}
	return doc.Object("RequestId", requestID(call), "AvailableZones", doc.Object("AvailableZone", doc.List(zones...))), nil
}

// soldIn lists a zone's instance types, or the system disks of one of them.
func soldIn(zoneLetter, kind, wanted string) []string {
	var values []string
	for _, id := range everyInstanceType() {
		name, _ := splitInstanceType(id)
		switch {
		case !strings.Contains(families[name].zones, zoneLetter) || wanted != "" && wanted != id:
		case kind == "SystemDisk":
			return families[name].disks
		default:
			values = append(values, id)
		}
	}
	return values
}

func describeVSwitches(call *rest.Call, parameters url.Values) string {
	inRegion := func(c *cloud.Cluster) bool { return c.Location == parameters.Get("RegionId") }
	var rows []string
	for _, cluster := range call.World.ClustersWhere(cloud.ACK, inRegion) {
		for i, id := range vswitches(cluster) {
			if !parameters.Has("VSwitchId") || parameters.Get("VSwitchId") == id {
				zone := cluster.Location + "-" + zoneLetters[i]
				rows = append(rows, doc.Object("VSwitchId", doc.String(id), "ZoneId", doc.String(zone), "Status", `"Available"`))
			}
		}
	}
	return doc.Object("RequestId", requestID(call), "TotalCount", doc.Int(len(rows)),
		"VSwitches", doc.Object("VSwitch", doc.List(rows...)))
}
