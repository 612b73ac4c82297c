<?xml version="1.0" encoding="UTF-8"?>
<!-- spritebounds:6f9c0992ce048981 -->
<tileset version="1.8" name="sprites" tilewidth="80" tileheight="80" tilecount="7" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <properties>
   <property name="name" value="coin"/>
  </properties>
  <image source="../../art/coin.png" width="28" height="28"/>
  <objectgroup draworder="index">
   <object id="1" x="9" y="2">
    <polygon points="0,0 10,0 17,7 17,17 10,24 0,24 -7,17 -7,7"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <properties>
   <property name="name" value="crate"/>
  </properties>
  <image source="../../art/crate.png" width="48" height="48"/>
  <objectgroup draworder="index">
   <object id="1" x="2" y="2" width="44" height="44"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="name" value="rest"/>
  </properties>
  <image source="sprites-frames/rest.png" width="16" height="16"/>
  <objectgroup draworder="index">
   <object id="1" x="6" y="6">
    <polygon points="0,0 4,0 6.6667,1.3333 8,4 8,9 -4,9 -4,4 -2.6667,1.3333"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="2" duration="300"/>
   <frame tileid="3" duration="80"/>
  </animation>
 </tile>
 <tile id="3">
  <properties>
   <property name="name" value="leap"/>
  </properties>
  <image source="sprites-frames/leap.png" width="16" height="16"/>
  <objectgroup draworder="index">
   <object id="1" x="9" y="3">
    <polygon points="0,0 4,0 4,10 0,10 -4,9 -7,7.5 -7,2.5 -4,1"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <properties>
   <property name="name" value="portal"/>
  </properties>
  <image source="../../art/portal.png" width="64" height="64"/>
  <objectgroup draworder="index">
   <object id="1" x="1.9168" y="1.9168" width="60.1664" height="60.1664">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="5">
  <properties>
   <property name="name" value="ship"/>
  </properties>
  <image source="../../art/ship.png" width="72" height="56"/>
  <objectgroup draworder="index">
   <object id="1" x="48.5" y="38">
    <polygon points="0,0 -11.1364,0 -11.1364,-20 0,-20 11.161,-16.8207 22.2268,-10.1512 12.228,-3.4854"/>
   </object>
   <object id="2" x="37.3636" y="38">
    <polygon points="0,0 -16.3636,15 -29.9351,15 -23.202,-0.7105"/>
   </object>
   <object id="3" x="14.1617" y="37.2895">
    <polygon points="0,0 -12.8283,-9.2895 -3.1617,-15.0895 23.202,0.7105"/>
   </object>
   <object id="4" x="11" y="22.2">
    <polygon points="0,0 0,-1.2 3.4118,-2.9059 26.3636,-4.2 26.3636,15.8"/>
   </object>
   <object id="5" x="14.4118" y="19.2941">
    <polygon points="0,0 -6.9832,-16.2941 6.5882,-16.2941 22.9519,-1.2941"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="6">
  <properties>
   <property name="name" value="sword"/>
  </properties>
  <image source="../../art/sword.png" width="80" height="80"/>
  <objectgroup draworder="index">
   <object id="1" x="6" y="47">
    <polygon points="0,0 10,0 27,17 27,22 22,22"/>
   </object>
   <object id="2" x="20" y="51">
    <polygon points="0,0 43.4,-43.4 57.8,-48.8 53,-36 8.5,8.5"/>
   </object>
   <object id="3" x="22" y="63">
    <polygon points="0,0 -8.9116,8.9116 -19,5.75 -5,-5"/>
   </object>
   <object id="4" x="13.0884" y="71.9116">
    <polygon points="0,0 -0.2134,5.0884 -10.0884,5.0884 -10.0884,-3.1616"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
