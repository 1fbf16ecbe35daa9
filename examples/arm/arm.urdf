<?xml version="1.0"?>
<!-- A small arm with six joints, in metres. -->
<robot name="arm">
  <link name="base">
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.09" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.06" length="0.1"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.1" rpy="1.5707963267948966 0 0"/>
      <geometry><cylinder radius="0.06" length="0.14"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <collision>
      <origin xyz="0 0 0.21"/>
      <geometry><box size="0.07 0.07 0.32"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.4" rpy="1.5707963267948966 0 0"/>
      <geometry><cylinder radius="0.05" length="0.11"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <collision>
      <origin xyz="0 0 0.13"/>
      <geometry><cylinder radius="0.035" length="0.18"/></geometry>
    </collision>
  </link>
  <link name="sleeve">
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.03" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="wrist">
    <collision>
      <geometry><sphere radius="0.035"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.035"/>
      <geometry><cylinder radius="0.02" length="0.05"/></geometry>
    </collision>
  </link>
  <link name="claw">
    <collision>
      <geometry><mesh filename="package://arm/claw.obj" scale="0.001 0.001 0.001"/></geometry>
    </collision>
  </link>
  <joint name="pan" type="revolute">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.4"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="50" velocity="2"/>
  </joint>
  <joint name="roll" type="revolute">
    <parent link="forearm"/>
    <child link="sleeve"/>
    <origin xyz="0 0 0.22"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
  <joint name="pitch" type="revolute">
    <parent link="sleeve"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.12"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="50" velocity="2"/>
  </joint>
  <joint name="spin" type="revolute">
    <parent link="wrist"/>
    <child link="claw"/>
    <origin xyz="0 0 0.06"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
</robot>
