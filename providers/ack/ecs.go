package ack

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
)

const describeVSwitches = "DescribeVSwitches"

// describeInstanceTypes describes those of the named types that exist, or every type when none is named.
func (s *source) describeInstanceTypes(
	ctx context.Context, region string, names []string,
) (map[string]cache.Capacity, error) {
	query := url.Values{}
	for i, name := range names {
		query.Set("InstanceTypes."+strconv.Itoa(i+1), name)
	}
	if len(names) == 0 {
		query.Set("MaxResults", "1600")
	}
	found := map[string]cache.Capacity{}
	for range sparePages {
		reply, err := s.read(ctx, region, plan.Request{Action: "DescribeInstanceTypes", Query: query})
		if err != nil {
			return nil, err
		}
		if !reply.Get("InstanceTypes").IsObject() {
			return nil, providers.Errorf(providers.Malformed, "ECS's reply lists no instance types")
		}
		for _, item := range reply.Get("InstanceTypes.InstanceType").Array() {
			found[wire.Text(item.Get("InstanceTypeId"))] = readInstanceType(item)
		}
		next := reply.Get("NextToken").Str
		if next == "" || len(names) > 0 {
			return found, nil
		}
		query.Set("NextToken", next)
	}
	return nil, errEndlessList
}

func readInstanceType(item gjson.Result) cache.Capacity {
	// The first network interface is the node's own.
	podInterfaces := max(item.Get("EniQuantity").Int()-1, 0)
	capacity := cache.Capacity{
		CPUs:      item.Get("CpuCoreCount").Int(),
		MemoryMiB: int64(item.Get("MemorySize").Float() * 1024),
		Addresses: int(podInterfaces * item.Get("EniPrivateIpAddressQuantity").Int()),
	}
	switch strings.ToUpper(item.Get("CpuArchitecture").Str) {
	case "X86":
		capacity.Architecture = model.AMD64
	case "ARM":
		capacity.Architecture = model.ARM64
	default:
		capacity.Architecture = capacityByName(item.Get("InstanceTypeId").Str).Architecture
	}
	return capacity
}

func (s *source) zoneOf(ctx context.Context, region, vswitch string) (string, error) {
	query := url.Values{"RegionId": {region}, "VSwitchId": {vswitch}}
	reply, err := s.read(ctx, region, plan.Request{Action: describeVSwitches, Query: query})
	if err != nil {
		return "", err
	}
	for _, item := range reply.Get("VSwitches.VSwitch").Array() {
		if item.Get("VSwitchId").Str == vswitch {
			return wire.Name(item.Get("ZoneId"), "ZoneId")
		}
	}
	return "", providers.Errorf(providers.Invalid, "VPC lists no vSwitch %s in %s", vswitch, region)
}

// offers holds, for each zone, the instance types or disk categories that are sold there.
type offers map[string][]string

// describeOffers asks for one kind of resource. What is sold out counts too, because stock comes back.
func (s *source) describeOffers(ctx context.Context, pool *model.Pool, kind, instanceType string) (offers, error) {
	query := url.Values{
		"RegionId":            {pool.Location},
		"DestinationResource": {kind},
		"IoOptimized":         {"optimized"},
		"InstanceChargeType":  {cmp.Or(pool.Settings.Get(keyChargeType).Text, payAsYouGo)},
	}
	if instanceType != "" {
		query.Set("InstanceType", instanceType)
	}
	reply, err := s.read(ctx, pool.Location, plan.Request{Action: "DescribeAvailableResource", Query: query})
	if err != nil {
		return nil, err
	}
	found := offers{}
	for _, zone := range reply.Get("AvailableZones.AvailableZone").Array() {
		id := wire.Text(zone.Get("ZoneId"))
		for _, resource := range zone.Get("AvailableResources.AvailableResource").Array() {
			if resource.Get("Type").Str != kind {
				continue
			}
			for _, value := range resource.Get("SupportedResources.SupportedResource.#.Value").Array() {
				found[id] = append(found[id], wire.Text(value))
			}
		}
	}
	if len(found) == 0 {
		return nil, providers.Errorf(providers.Malformed, "ECS names no zone of %s", pool.Location)
	}
	return found, nil
}
