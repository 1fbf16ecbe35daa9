<!-- A ball that slides along z, and is 2 above a crate's centre while the joint is at 0. -->
<robot name="slider">
  <link name="base"><collision><geometry><box size="2 2 2"/></geometry></collision></link>
  <link name="head"><collision><geometry><sphere radius="0.5"/></geometry></collision></link>
  <joint name="lift" type="prismatic">
    <parent link="base"/><child link="head"/>
    <origin xyz="0 0 2"/><axis xyz="0 0 1"/><limit lower="-1" upper="9"/>
  </joint>
</robot>
