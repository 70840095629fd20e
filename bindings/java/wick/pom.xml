<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.wick</groupId>
    <artifactId>wick-parent</artifactId>
    <version>1.1.0</version>
  </parent>
  <artifactId>wick</artifactId>
  <description>Wick's engine through the foreign function API, with its native modules</description>

  <properties>
    <wick.root>${project.basedir}/../../..</wick.root>
    <!-- Where ./dev dist leaves a folder for each platform. -->
    <wick.dist>${wick.root}/dist</wick.dist>
    <!-- A Python that has Clang's bindings, which Debian gives only to its own. -->
    <wick.python>/usr/bin/python3</wick.python>
    <wick.generated>${project.build.directory}/generated-sources/headers</wick.generated>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${wick.dist}</directory>
        <targetPath>dev/wick/dist</targetPath>
        <includes>
          <include>*/lib/wick/libwick.*</include>
          <include>*/lib/libwick-loader.so</include>
          <include>*/lib/libwick-loader.dylib</include>
          <include>*/bin/libwick-loader.dll</include>
          <include>*/share/doc/wick/licenses/*</include>
        </includes>
        <excludes>
          <exclude>host-*/**</exclude>
        </excludes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>generate-raw-layer</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${wick.python}</executable>
              <arguments>
                <argument>-B</argument>
                <argument>generate_raw.py</argument>
                <argument>${wick.root}/abi</argument>
                <argument>${wick.generated}</argument>
              </arguments>
              <sourceRoot>${wick.generated}</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.wick</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
