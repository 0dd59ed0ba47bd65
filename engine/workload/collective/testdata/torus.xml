<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="torus" topology="TORUS" topo_parameters="6,5,5"
           prefix="n" suffix="" radical="0-149" speed="1Gf"
           bw="1GBps" lat="0s" sharing_policy="SPLITDUPLEX"
           loopback_bw="10GBps" loopback_lat="0s"/>
</platform>
