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
  <artifactId>wick-minestom</artifactId>
  <description>Wick's light and edits in a Minestom server</description>

  <properties>
    <jmh.version>1.37</jmh.version>
    <!-- Real worlds and schematics. The tests that need them are skipped without. -->
    <wick.data>${project.basedir}/../../../../shared/data</wick.data>
    <!-- Arguments of the benchmarks, which exec:exec runs. -->
    <wick.bench></wick.bench>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.wick</groupId>
      <artifactId>wick</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.minestom</groupId>
      <artifactId>minestom</artifactId>
      <version>${minestom.version}</version>
    </dependency>
    <!-- Minestom's own version, which it offers only at run time, although DynamicChunk's fields have its types. -->
    <dependency>
      <groupId>it.unimi.dsi</groupId>
      <artifactId>fastutil</artifactId>
      <version>8.5.19</version>
    </dependency>
    <dependency>
      <groupId>net.minestom</groupId>
      <artifactId>testing</artifactId>
      <version>${minestom.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.18</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>org.openjdk.jmh</groupId>
                  <artifactId>jmh-generator-annprocess</artifactId>
                  <version>${jmh.version}</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs combine.children="append">
                <arg>-Xlint:-processing</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <excludes>
            <exclude>**/jmh_generated/**</exclude>
          </excludes>
          <systemPropertyVariables>
            <wick.data>${wick.data}</wick.data>
            <minestom.inside-test>true</minestom.inside-test>
            <minestom.dispatcher-threads>4</minestom.dispatcher-threads>
            <minestom.chunk-view-distance>2</minestom.chunk-view-distance>
            <junit.jupiter.execution.timeout.default>2m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The example's test takes the client and the reference. Maven wants the jar even if tests are skipped. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
              <includes>
                <include>**/support/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.wick.minestom</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <classpathScope>test</classpathScope>
          <commandlineArgs>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
            -classpath %classpath dev.wick.minestom.bench.Benchmarks ${wick.bench}</commandlineArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
